export * from "./read.ts";
export {
  CHANNELS,
  type ChannelSpec,
  type ChannelStatus,
  type NotificationChannel,
  type SecretSource,
  slackChannelName,
} from "./spec.ts";
export * from "./subscriptions.ts";
