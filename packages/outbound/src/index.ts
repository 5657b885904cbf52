export { Outbound, type OutboundRequest, type OutboundResponse } from "./client.ts";
export { OutboundError } from "./errors.ts";
export { outboundSettings } from "./settings.ts";
