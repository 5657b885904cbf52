// The manifests, which are the same for every contender.
import { NAMESPACES, ROLLOUTS, SERVICES } from "@sluice/resources";
import { inLanes } from "./lanes.ts";

const APPS_PER_NAMESPACE = 20;

export const blueGreen = (settings = {}) => ({
  replicas: 1,
  strategy: ({ live, preview }) => ({ blueGreen: { activeService: live, previewService: preview, ...settings } }),
  path: [
    [1, 1],
    [1, 0],
  ],
});

/** `path` lists the sizes of the new and the old ReplicaSet that a release must pass through. */
export const SHAPES = {
  // The shortest delay that every contender takes: with zero, Argo Rollouts never scales the old version down.
  "blue-green": blueGreen({ scaleDownDelaySeconds: 1 }),
  // With one pod of surge, two replicas are the fewest for which three weights differ.
  canary: {
    replicas: 2,
    strategy: ({ live, preview }) => ({
      canary: {
        stableService: live,
        canaryService: preview,
        maxSurge: 1,
        maxUnavailable: 0,
        steps: [33, 50, 67].map((setWeight) => ({ setWeight })),
      },
    }),
    path: [
      [1, 2],
      [1, 1],
      [2, 1],
      [2, 0],
    ],
  },
};

/** Names are unique in the cluster, and none begins with another. */
export const appsOf = (group, count, shape) =>
  Array.from({ length: count }, (_, index) => {
    const name = `${group}-${String(index).padStart(5, "0")}`;
    const namespace = `${group}-${Math.floor(index / APPS_PER_NAMESPACE)}`;
    return { name, namespace, live: `${name}-live`, preview: `${name}-preview`, ...shape };
  });

export const imageOf = ({ name }, version) => `registry.example.com/shop/${name}:1.${version}.0`;

const probe = (path) => ({ httpGet: { path, port: 8080 }, periodSeconds: 10, timeoutSeconds: 2 });

export const templateOf = (app, version) => ({
  metadata: {
    labels: { app: app.name, team: app.namespace },
    annotations: { "prometheus.io/scrape": "true", "prometheus.io/port": "8080" },
  },
  spec: {
    containers: [
      {
        name: "web",
        image: imageOf(app, version),
        args: ["serve", `--config=/etc/${app.name}/config.yaml`],
        env: [
          { name: "SERVICE_NAME", value: app.name },
          { name: "LOG_LEVEL", value: "info" },
          { name: "CACHE_URL", value: `redis://${app.name}-cache.${app.namespace}:6379` },
          { name: "DATABASE_URL", valueFrom: { secretKeyRef: { name: `${app.name}-database`, key: "url" } } },
        ],
        resources: { requests: { cpu: "100m", memory: "128Mi" }, limits: { memory: "256Mi" } },
        readinessProbe: probe("/readyz"),
        livenessProbe: probe("/healthz"),
        securityContext: { runAsNonRoot: true, allowPrivilegeEscalation: false },
        volumeMounts: [{ name: "config", mountPath: `/etc/${app.name}` }],
      },
    ],
    volumes: [{ name: "config", configMap: { name: `${app.name}-config` } }],
  },
});

const metadataOf = (app, name = app.name) => ({ name, namespace: app.namespace, labels: { app: app.name } });

export const createRollout = (client, app, version) =>
  client.create(ROLLOUTS, {
    metadata: metadataOf(app),
    spec: {
      replicas: app.replicas,
      selector: { matchLabels: { app: app.name } },
      template: templateOf(app, version),
      strategy: app.strategy(app),
    },
  });

export function setImage(client, app, version) {
  const change = { op: "replace", path: "/spec/template/spec/containers/0/image", value: imageOf(app, version) };
  return client.patch(ROLLOUTS, app, [change], { format: "json" });
}

/** Creates the namespaces and the Services. These are headless, which spares the set-up from allocating addresses. */
export async function prepareFor(client, apps) {
  const namespaces = [...new Set(apps.map(({ namespace }) => namespace))];
  await inLanes(namespaces, (name) => client.create(NAMESPACES, { metadata: { name } }));
  await inLanes(apps, async (app) => {
    const spec = { clusterIP: "None", selector: { app: app.name }, ports: [{ port: 80, targetPort: 8080 }] };
    for (const name of [app.live, app.preview])
      await client.create(SERVICES, { metadata: metadataOf(app, name), spec });
  });
}
