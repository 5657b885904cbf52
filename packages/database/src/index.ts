export { Database, lock, type Send } from "./database.ts";
export { DatabaseUnavailable } from "./errors.ts";
export { provision } from "./provision.ts";
export { databaseUrlSetting } from "./settings.ts";
export { prepared, type Queries } from "./statements.ts";
export { storable, storableKey, storableTime } from "./storable.ts";
