import { installCrds } from "@sluice/cli";
import { KubeClient } from "@sluice/kube";
import { POD_HASH_LABEL, REPLICA_SETS, SERVICES } from "@sluice/resources";
import { templateOf } from "../fleet.ts";

const hashOf = (version) => `version${version}`;

/** No controller: the benchmark itself makes the ReplicaSet and Service writes that a release cannot do without. */
export async function startFloor(site) {
  const { watch } = site;
  // Only so that the same watches can run.
  await installCrds(site.client);
  const client = await KubeClient.load("floor", { kubeconfig: site.contenderKubeconfig });
  site.cleanUp.defer(() => client.close());

  const refOf = ({ name, namespace }, version) => ({ namespace, name: `${name}-${hashOf(version)}` });
  const scale = (app, version, replicas) => client.patch(REPLICA_SETS, refOf(app, version), { spec: { replicas } });
  const select = ({ namespace }, name, version) =>
    client.patch(SERVICES, { namespace, name }, { spec: { selector: { [POD_HASH_LABEL]: hashOf(version) } } });
  const untilAvailable = (app, version, count) =>
    watch.until(app, version, `available ${count} times`, ({ next }) => next?.available === count);

  function createReplicaSet(app, version, replicas) {
    const template = templateOf(app, version);
    const labels = Object.assign(template.metadata.labels, { [POD_HASH_LABEL]: hashOf(version) });
    const spec = { replicas, selector: { matchLabels: labels }, template };
    return client.create(REPLICA_SETS, { metadata: { ...refOf(app, version), labels }, spec });
  }

  return {
    isController: false,
    // A lane waits for pods here, so it takes more of them to keep the control plane busy.
    lanes: 100,
    pid: () => undefined,
    async create(app, version) {
      await createReplicaSet(app, version, app.replicas);
      for (const name of [app.preview, app.live]) await select(app, name, version);
    },
    async update(app, version) {
      let [[newSize, oldSize]] = app.path;
      await createReplicaSet(app, version, newSize);
      await select(app, app.preview, version);
      for (const [nextNew, nextOld] of app.path.slice(1)) {
        await untilAvailable(app, version, newSize);
        if (nextOld === 0) await select(app, app.live, version);
        if (nextNew !== newSize) await scale(app, version, nextNew);
        if (nextOld !== oldSize) await scale(app, version - 1, nextOld);
        [newSize, oldSize] = [nextNew, nextOld];
      }
    },
  };
}
