"""A small file in each format that we read, for the fuzzer to spoil."""

import json

import nlu_batch_widgets as nbw
from tests.formats.support import run_of, suite_of
from tests.formats.vendor_files import ORDERS, WRITERS

RESULTS = """id,text,expected,predicted,confidence,entities,predicted_entities,ranking,latency_seconds,note
1,a tea,Order,Order,93%,"[[2, 5, ""Drink""]]","[{""name"": ""Drink"", ""start"": 2, ""end"": 5}]",\
"[[""Order"", 0.9, {""ml"": 1}], [""Deny"", 0.1]]",0.2,web
2,no,Deny,None,0.4,"{""Count"": 2}","{""Count"": [2]}","{""None"": 0.4}",0.1,
"""
ANSWERS = """# Test methods: Exact match
conversation,turn,question,expected response,actual response,method,pass score,keywords,judgements
a,1,Open?,At nine.,At ten.,Compare meaning (80); Keyword match,70,nine,\
"[{""method"": ""compare_meaning"", ""score"": 50, ""key"": ""k""}]"
a,2,Closed?,At five.,At five.,,,,
"""
COPILOT_RESULTS = """\
question,expectedResponse,actualResponse,testMethodType_1,result_1,passingScore_1,explanation_1
Open?,At nine.,At\\nten.,CompareMeaning,Fail,0.7,50/100 - Another hour.
Closed?,At five.,,ExactMatch,Error,,Timed out.
"""
LU_RESULTS = """# Order
> PASS. Predicted intent: Order(0.9), None(0.1)
> FAIL. Predicted entities: {@Drink=a tea}
- a {@Drink=tea}
"""
MISSED = {"entityName": "Drink", "startCharIndex": 0, "endCharIndex": 2}


def seeds(samples, folder):
    """Return the content of each file by name, with the options that read it."""
    files = {name: write(ORDERS).encode() for name, write in WRITERS.items()}
    for name in ("kore_suite.csv", "kore_suite.json", "conversations.csv"):
        files[name] = (samples / name).read_bytes()
    suite = suite_of(files["luis-batch"])
    found = {name: (content, {"as_run": False}) for name, content in files.items()}
    stats = [{"text": o.text, "labeledIntentName": o.intent, "predictedIntentName": "Deny"} for o in ORDERS]
    stats[2] |= {"falseNegativeEntities": [MISSED], "falsePositiveEntities": [MISSED | {"endCharIndex": 6}]}
    tests = json.loads(files["nludevops"])
    assertions = [
        {
            "targetKind": "Intent",
            "resultKind": "TruePositive",
            "expectedUtterance": one,
            "actualUtterance": one,
        }
        for one in tests
    ]
    results = {"table": RESULTS, "answers": ANSWERS, "copilot": COPILOT_RESULTS, "lu": LU_RESULTS}
    for name, text in (results | {"nludevops": json.dumps(assertions)}).items():
        found[f"{name} results"] = text.encode(), {"as_run": True}
    for name, document in (("luis", {"utterancesStats": stats}), ("nludevops", tests)):
        found[f"{name} results for a suite"] = json.dumps(document).encode(), {"as_run": True, "suite": suite}
    for name, run in (("intents", run_of(RESULTS)), ("answers", run_of(ANSWERS))):
        for saved, endings in ((run, ("nlurun", "json", "xlsx")), (run.suite, ("json", "jsonl"))):
            for ending in endings:
                saved.save(path := folder / f"{name} {type(saved).__name__}.{ending}")
                found[path.name] = path.read_bytes(), {"as_run": isinstance(saved, nbw.Run)}
    return found
