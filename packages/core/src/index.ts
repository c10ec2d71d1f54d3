export { Agent, type AgentOptions, join, type ReadOptions, type Self } from "./agent.ts";
export type { Attachments, StoreOptions } from "./attachments/attachments.ts";
export type { Attachable } from "./attachments/sources.ts";
export type { Attention, Need } from "./attention/need.ts";
export { Bridge, type BridgeOptions, type Connection, type HistoryQuery } from "./bridge.ts";
export type * from "./broker.ts";
export { BridgeError, type ErrorCode, hasCode, messageOf } from "./errors.ts";
export type { Feature, FeatureContext } from "./features/feature.ts";
export type { FeatureRecords } from "./features/records.ts";
export type { Letter, Section } from "./features/section.ts";
export type { Delivery, HistoryPage } from "./history/history.ts";
export type { Forgotten } from "./housekeeping/retire.ts";
export { hasRole } from "./identity/in-repository.ts";
export type { Status } from "./identity/presence.ts";
export { projectOf, projectRoot } from "./identity/project.ts";
export { assignProject, repositoryOf } from "./identity/repository.ts";
export type { RosterEntry } from "./identity/roster.ts";
export { defaultLimits, type Limits, mostAttachments } from "./limits.ts";
export type { Batch } from "./mail/batch.ts";
export { fitting, frameHistory } from "./mail/frame.ts";
export type { SendOptions, Sent } from "./mail/outbox.ts";
export type { Recipient } from "./mail/recipients.ts";
export { type Attachment, attachmentSchema, listAttachments } from "./protocol/attachment.ts";
export { derivedId, entryId } from "./protocol/ids.ts";
export {
  addressOf,
  type Destination,
  type Message,
  type Origin,
  type Receipt,
  type Sender,
} from "./protocol/message.ts";
export { type Address, agentName, fold, parseAddress, roomAddress } from "./protocol/names.ts";
export type { Asked, AskOptions, AskOutcome } from "./requests/ask.ts";
export type { ReserveOptions } from "./reservations/own-reservations.ts";
export { describeReservation, type Reservation, reservationDescriber } from "./reservations/reservations.ts";
export { duration, plural, printable, quote } from "./text.ts";
export type { TurnEnd, WakeRoute, Waker } from "./wake/route.ts";
