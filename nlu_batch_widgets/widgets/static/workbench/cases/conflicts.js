/** Where a colleague changed the same thing: theirs beside yours, to choose from. */

import { div, make, name, span } from "../../common/dom.js";
import { counted, whole } from "../../common/format.js";
import { bar, keyed, redraw, toolbar } from "../kit.js";
import { labelFacts } from "./labels.js";
import { whenChanged } from "./session.js";

/** @import { Session } from "./session.js" */

/** @type {Record<string, string>} */
const PARTS = {
  case: "Deleted by one of you",
  text: "Utterance and entities",
  intent: "Expected intent",
  parent_intents: "Parent intent",
  entity_order: "Entity order",
  traits: "Traits",
  fully_labelled: "All entities are labelled",
  expected_response: "Expected answer",
  keywords: "Keywords",
  expected_capabilities: "Expected capabilities",
  methods: "Test methods",
  source_passage: "Source passage",
  conversation: "Conversation",
};

/** @param {Session} session @param {any} record @param {string} part @returns {string} */
function inWords(session, record, part) {
  if (!record) return "Deleted";
  if (part === "case") {
    const stated = Object.keys(PARTS).slice(1).filter((each) => record[each]?.length);
    return stated.map((each) => `${PARTS[each]}: ${inWords(session, record, each)}`).join("\n");
  }
  const value = record[part];
  if (part === "text") return [value, ...record.entities.map((/** @type {any} */ label) => `${label.name} ${labelFacts(value, label)}`)].join("\n");
  if (part === "intent") return [value, ...record.other_intents].join(" or ") || "Not labelled";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  const titled = (/** @type {string} */ text) => text.replace(/^\w+/, (method) => session.methods.find((each) => each.name === method)?.title ?? method);
  return (part === "methods" ? value.map(titled) : [value].flat()).join(", ") || "Empty";
}

/** @param {Session} session */
export function conflictList(session) {
  const element = make("section", "", { "aria-label": "Conflicts" });

  /** @param {string} label @param {"mine" | "theirs"} keep @param {string[] | null} only */
  const choice = (label, keep, only) => keyed(`${keep} ${only}`, session.page.button(label, () => session.edit("resolve", { keep, only })));

  /** @param {any} conflict */
  function row({ case: id, part, mine, theirs }) {
    /** @param {string} title @param {any} record @param {"mine" | "theirs"} keep */
    const side = (title, record, keep) =>
      div("cases-side", div("field", span("label", title), make("span", "", { dir: "auto" }, inWords(session, record, part))), choice(`Keep ${keep}`, keep, [id, part]));
    const about = div("field", make("strong", "", {}, name(id ? (mine ?? theirs).text : "The whole suite")), span("note", PARTS[part]));
    return div("cases-conflict", about, side("Theirs", theirs, "theirs"), side("Yours", mine, "mine"));
  }

  const draw = whenChanged((/** @type {any} */ { conflicts, count }) => {
    element.hidden = !count;
    const title = make("strong", "", {}, `A colleague's edits collide with yours in ${counted(count, "place")}. Choose what to keep, then save.`);
    const all = count > 1 ? [choice("Keep all of theirs", "theirs", null), choice("Keep all of mine", "mine", null)] : [];
    const rest = count > conflicts.length && span("muted", `${whole(count - conflicts.length)} more follow these.`);
    redraw(element, count > 0 && bar("warning", toolbar(title, ...all), div("cases-conflicts", ...conflicts.map(row)), rest));
  });
  return { element, show: () => draw({ conflicts: session.view.conflicts, count: session.view.conflict_count }) };
}
