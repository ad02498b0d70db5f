/** The test chat. */

import { div, emptyState, fill, make, name, span } from "../../common/dom.js";
import { counted } from "../../common/format.js";
import { utterance } from "../../common/utterance.js";
import { confirmed, formDialog } from "../dialogs.js";
import { card, dropdown, field, heading, keyed, redraw, textInput, toolbar } from "../kit.js";
import { BUILT_IN, targetChooser } from "../runs/chooser.js";
import { confidenceOf, inspector, intentOf, isCorrected } from "./inspector.js";

/** @import { Page } from "../page.js" */

/** @type {[string, string][]} */
const WANTED = [
  ["both", "All that it gives"],
  ["labels", "Intents and entities"],
  ["answers", "Answers"],
];

/** @param {Page} page */
export async function chatPage(page) {
  const latest = await page.ask("chat.latest");
  /** @type {any[]} */
  let turns = latest.turns;
  let chosen = turns.length - 1;
  let pending = "";
  let kept = turns.length;

  const chooser = await targetChooser(page, { chosen: latest.partner, changed: () => draw() });
  const wanted = dropdown(WANTED, latest.partner?.wanted ?? "both");
  const wantedField = field("Ask for", wanted);
  const settings = make("fieldset", "chat-settings", {}, chooser.element, wantedField);
  const log = make("div", "chat-log", { role: "log", "aria-label": "Conversation" });
  const side = make("aside", "card chat-side", { "aria-label": "This turn" });
  const message = textInput("", { "aria-label": "Message", placeholder: "Say something as a user would", maxlength: 20000 });
  const send = page.button("Send", say, { kind: "primary" });
  message.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && send.click());
  const buttons = [
    page.button("New conversation", restart, { picture: "plus" }),
    page.button("Save as a suite", () => keep(false)),
    page.button("Evaluate", () => keep(true), { picture: "play" }),
  ];
  page.element.append(
    toolbar(heading("Test chat", "Talk to a target, correct what it gets wrong, and keep the conversation as tests."), ...buttons),
    card(settings),
    div("chat-columns", div("card chat-talk", log, page.alert, toolbar(message, send)), side),
  );

  async function say() {
    if (!message.value.trim()) return;
    if (chooser.lack()) throw new Error(chooser.lack());
    [pending, message.value] = [message.value, ""];
    message.focus();
    draw(true);
    try {
      turns.push(await page.ask("chat.say", { partner: { ...chooser.value(), wanted: wanted.value }, text: pending }));
      chosen = turns.length - 1;
    } catch (error) {
      message.value ||= pending;
      throw error;
    } finally {
      pending = "";
      draw(true);
    }
  }

  async function restart() {
    const question = { title: "Start a new conversation?", text: "Your corrections to this one are not saved.", yes: "Start anew" };
    if (kept < turns.length && turns.some(isCorrected) && !(await confirmed(page, question))) return;
    await page.ask("chat.restart");
    [turns, chosen, kept] = [[], -1, 0];
    draw();
    message.focus();
  }

  /** @param {boolean} evaluate */
  async function keep(evaluate) {
    const title = textInput(await page.ask("chat.free_name"), { required: "", maxlength: 200 });
    const corrected = turns.filter(isCorrected).length;
    const text = `${counted(turns.length, "turn")}, ${corrected || "none"} corrected. A turn that you did not correct expects what the target said.`;
    /** @type {any} */
    let made = null;
    const submit = async () => (made = await page.ask("chat.keep", { name: title.value, evaluate }));
    const body = [field("Name of the new suite", title), make("p", "muted chat-note", {}, text)];
    await formDialog(page, { title: evaluate ? "Evaluate this chat" : "Save this chat as a suite", body, yes: evaluate ? "Evaluate" : "Save", submit });
    if (made) await page.go({ page: evaluate ? "results" : "cases", ...made });
  }

  /** @param {any} turn @param {number} place */
  function exchange(turn, place) {
    const click = () => {
      chosen = place;
      draw();
    };
    const facts = span(
      "chat-facts",
      (turn.intent !== null || turn.response === null) && name(intentOf(turn), "chat-intent"),
      turn.confidence !== null && span("muted", confidenceOf(turn.confidence)),
      isCorrected(turn) && span("pill", "corrected"),
    );
    const answer = turn.response !== null && make("span", "chat-answer", { dir: "auto" }, turn.response);
    const reply = make("button", "chat-bubble chat-reply", { type: "button", "aria-pressed": place === chosen, click }, answer, facts);
    return [div("chat-bubble chat-said", utterance(turn.pieces)), keyed(`turn ${place}`, reply)];
  }

  function drawLog() {
    const waiting = pending ? [div("chat-bubble chat-said", pending), div("chat-bubble chat-reply muted", "…")] : [];
    const bubbles = [...turns.flatMap(exchange), ...waiting];
    redraw(log, ...(bubbles.length ? bubbles : [emptyState("Nothing said yet", "Choose a target above, and type a message below.")]));
  }

  function draw(toEnd = false) {
    drawLog();
    if (toEnd) log.scrollTop = log.scrollHeight;
    settings.disabled = turns.length > 0 || Boolean(pending);
    settings.title = settings.disabled ? "Start a new conversation to talk to another target" : "";
    wantedField.hidden = chooser.value().target === BUILT_IN;
    for (const button of buttons) button.ariaDisabled = String(!turns.length || Boolean(pending));
    const place = chosen;
    const corrected = () => {
      kept = 0;
      page.attempt(() => page.ask("chat.expect", { turn: place, expected: turns[place].expected }, { quiet: true }));
      drawLog();
    };
    fill(side, turns[place] ? inspector(turns[place], corrected) : emptyState("Why it said that", "The ranking and the entities of a turn appear here."));
  }

  draw(true);
  message.focus({ preventScroll: true });
}
