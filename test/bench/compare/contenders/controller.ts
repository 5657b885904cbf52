import { ROLLOUTS } from "@sluice/resources";
import { createRollout, setImage } from "../fleet.ts";

export const patchStatus = (client, app, status) => client.patch(ROLLOUTS, app, { status }, { subresource: "status" });

/** What is the same for every real controller: it is told what to do through its Rollouts. */
export const drivenByRollouts = ({ client }) => ({
  isController: true,
  create: (app, version) => createRollout(client, app, version),
  update: (app, version) => setImage(client, app, version),
  abort: (app) => patchStatus(client, app, { abort: true }),
});
