// The line between the class's window and the speaker's, which is the same page with ?speaker.
// The speaker's keeps calling, so the two meet again after either reloads or goes to another lecture.
import { hashOf, lecture } from "./kept.js";

const CALL_EVERY = 400;
export const isSpeaker = new URLSearchParams(location.search).has("speaker");
const isFile = location.protocol === "file:";
const self = { lecture: hashOf(lecture), page: Math.random() };
const handlers = { joined: [] };
let other = isSpeaker ? opener : null;
let otherPage;

const send = (topic, body) => other?.postMessage({ slidegen: topic, body, ...self }, isFile ? "*" : origin);

export const hear = (topic, handler) => (handlers[topic] ??= []).push(handler);

/** The speaker's window says nothing until it has been told where the class is. */
export function tell(topic, body) {
  if (otherPage) send(topic, body);
}

/** Only the class's window hears this. It should then tell all that the speaker's must know. */
export const whenJoined = (handler) => hear("joined", handler);

export function openSpeakerView() {
  if (isSpeaker) return;
  if (other && !other.closed) other.focus();
  else open(`${location.pathname}?speaker${location.hash}`, "slidegen-speaker", "width=1200,height=720");
}

function answerCall({ lecture: theirs, page }) {
  if (theirs !== self.lecture) return send("follow", location.pathname);
  if (page === otherPage) return;
  otherPage = page;
  handlers.joined.forEach((handler) => handler());
}

function receive({ source, origin: theirs, data }) {
  const isOurs = isFile ? ["null", "file://"].includes(theirs) : theirs === origin;
  if (!data?.slidegen || !isOurs || !(isSpeaker ? source === opener : source?.opener === window)) return;
  other = source;
  if (data.slidegen === "call") answerCall(data);
  else if (data.slidegen === "follow") location.replace(`${data.body}?speaker`);
  else if (data.lecture === self.lecture) {
    if (isSpeaker) otherPage = data.page;
    handlers[data.slidegen]?.forEach((handler) => handler(data.body));
  }
}

export function connect() {
  addEventListener("message", receive);
  if (!isSpeaker) return;
  send("call");
  setInterval(() => send("call"), CALL_EVERY);
}
