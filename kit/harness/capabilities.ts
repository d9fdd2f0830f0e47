// A capability is presence only. Whether the thing works is for a contract to find out.
import { execa } from 'execa'
import { lineOf } from './survey/line.ts'
import { mentions } from './survey/mentions.ts'
import { missingHeadlessParts } from './drivers/stand-in.ts'
import { SCOPE } from '../runtimes/packages.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import { pythonSdk } from '../runtimes/python-sdk.ts'
import { SCHEDULE_PACKAGES } from './lines/schedules.ts'
import { findStockRow } from './home/stock-rows.ts'
import { findBrowser } from '../process/find-browser.ts'

/** How a capability is reached; `undefined` if it is not. */
export type Presence = 'native' | 'add-on' | 'kit' | undefined
type Probe = (runtime: Runtime) => Presence | Promise<Presence>

const PROBE_DEADLINE_MS = 30_000

const packages =
  (...names: string[]): Probe =>
  (runtime) => {
    if (!names.every((name) => runtime.package(SCOPE + name))) return undefined
    return names.every((name) => runtime.shipped.has(SCOPE + name)) ? 'native' : 'add-on'
  }

const headlessPart =
  (part: string): Probe =>
  async (runtime) =>
    (await missingHeadlessParts({ runtime, line: await lineOf(runtime) })).includes(part) ? 'kit' : 'native'

const mentioned =
  (word: string, ...names: string[]): Probe =>
  (runtime) =>
    mentions(runtime, word, ...names) ? 'native' : undefined

/** A probe gets no more of the environment than a contract's process would. */
async function works(command: string, ...args: string[]): Promise<boolean> {
  const options = {
    env: { PATH: process.env.PATH },
    extendEnv: false,
    stdin: 'ignore',
    timeout: PROBE_DEADLINE_MS,
  } as const
  return !(await execa(command, args, { ...options, reject: false })).failed
}

/** DSH's sandbox needs bubblewrap or Landlock on Linux, and Seatbelt on macOS. */
const sandbox: Probe = async (runtime) => {
  if (!runtime.package(`${SCOPE}dsh-sandbox-local`)) return undefined
  if (process.platform !== 'linux') return 'native'
  const helpers = ['landlock-run', 'system'].map((name) => `${SCOPE}node-addon-${name}-linux-${process.arch}`)
  const landlock = helpers.map((name) => runtime.package(name)).find(Boolean)
  const starts =
    (landlock && (await works(`${landlock.folder}/bin/landlock-run`, '--probe'))) ||
    (await works('bwrap', '--ro-bind', '/', '/', 'true'))
  return starts ? 'native' : undefined
}

const PROBES = {
  headless: packages('dsh-headless'),
  'json-stream': headlessPart('--json'),
  'session-id': headlessPart('--session-id'),
  stdin: headlessPart('stdin'),
  web: packages('dsh-web-app'),
  sdk: packages('dsh-sdk-client', 'dsh-sdk-jsonrpc-server'),
  'json-rpc': packages('dsh-sdk-jsonrpc-server'),
  'sdk-profiles': packages('dsh-sdk-app'),
  'sdk-resume': mentioned('session/resume', 'dsh-sdk-jsonrpc-server'),
  'sdk-wait': mentioned('session/wait', 'dsh-sdk-jsonrpc-server'),
  'sdk-images': mentioned('admitEncodedImages', 'dsh-sdk-jsonrpc-server'),
  'sdk-working-directory': mentioned('session/working-directory', 'dsh-sdk-jsonrpc-server'),
  acp: packages('dsh-acp'),
  'acp-resume': mentioned('resumeSession', 'dsh-acp'),
  'acp-updates': mentioned('tool_call_update', 'dsh-acp'),
  'acp-mcp': mentioned('mcpCapabilities', 'dsh-acp'),
  'acp-options': mentioned('setSessionConfigOption', 'dsh-acp'),
  'acp-images': mentioned('saveImages', 'dsh-acp'),
  schedule: packages('dsh-schedule'),
  'schedule-host': mentioned('"sessionController"', 'dsh-schedule'),
  'schedule-update': mentioned('schedule_update', ...SCHEDULE_PACKAGES),
  'schedule-calendar': mentioned('weekdays', ...SCHEDULE_PACKAGES),
  'schedule-history': mentioned('deliveredAt', ...SCHEDULE_PACKAGES),
  webhook: packages('dsh-webhook', 'dsh-webhook-github'),
  hooks: packages('dsh-hooks-claude-code'),
  'hooks-codex': packages('dsh-hooks-codex'),
  subagents: packages('dsh-subagent'),
  'subagent-activations': mentioned('startActivation', 'dsh-subagent'),
  'literal-sections': mentioned('.interpolate', 'dsh-system-prompt'),
  'model-titles': packages('dsh-session-title-llm'),
  'version-gate': mentioned('is incompatible with dsh', 'dsh-app-boot'),
  'startup-log': mentioned('Full diagnostics', 'dsh'),
  'config-schema': mentioned('dump-config-schema', 'dsh'),
  'log-upload': (runtime) => (findStockRow(runtime, 'session-log-deepseek') ? 'native' : undefined),
  'stock-messages': async (runtime) => ((await lineOf(runtime)).stockWire === 'messages' ? 'native' : undefined),
  'account-models': packages('dsh-llm-deepseek-account'),
  'image-normalizing': mentioned('normalizedImageMaxPixels', 'dsh-attachment-local'),
  'file-attachments': mentioned('saveFileStream', 'dsh-attachment-local'),
  proxy: packages('dsh-http-proxy'),
  otel: packages('dsh-otel'),
  mcp: packages('dsh-mcp-client'),
  'mcp-resources': packages('dsh-mcp-resources'),
  'web-fetch': (runtime) => (findStockRow(runtime, 'web-fetch-http') ? 'native' : undefined),
  'web-tools-api': packages('dsh-web-deepseek-api'),
  present: packages('dsh-tool-present'),
  'working-directory': packages('dsh-tool-working-directory'),
  'subagent-models': mentioned('list_subagent_models', 'dsh-tool-subagent'),
  'program-limits': packages('dsh-ptc-runtime-node'),
  'program-state': mentioned('persistent-in-memory', 'dsh-ptc-runtime-node'),
  'timed-questions': mentioned('askTimed', 'dsh-user-questions'),
  'stream-records': mentioned('expandAssistantStream', 'dsh-llm'),
  'workflow-jobs': mentioned('run_in_background', 'dsh-tool-workflow'),
  'web-sign-in': mentioned('set-cookie', 'dsh-client-connection'),
  'web-files': (runtime) => (findStockRow(runtime, 'workspace-files') ? 'native' : undefined),
  'web-uploads': (runtime) => (findStockRow(runtime, 'file-upload') ? 'native' : undefined),
  'web-jobs': (runtime) => (findStockRow(runtime, 'job-controller') ? 'native' : undefined),
  'web-terminal': (runtime) => (findStockRow(runtime, 'terminal-controller') ? 'native' : undefined),
  'turn-outline': (runtime) => (findStockRow(runtime, 'session-turn-outline') ? 'native' : undefined),
  'plugin-manager': (runtime) => (findStockRow(runtime, 'plugin-manager') ? 'native' : undefined),
  'web-streams': mentioned('remote.mux', 'dsh-api-gateway'),
  'web-connect': mentioned('authorizeConnect', 'dsh-client-connection'),
  'web-pins': mentioned('pinSession', 'dsh-workspace'),
  'web-feedback': mentioned('sessionFeedback', 'dsh-command-feedback'),
  'web-changes': (runtime) => (findStockRow(runtime, 'workspace-changes') ? 'native' : undefined),
  'open-in-app': (runtime) => (findStockRow(runtime, 'open-in-app') ? 'native' : undefined),
  'config-inspection': (runtime) => (findStockRow(runtime, 'cordis-inspect-providers') ? 'native' : undefined),
  'remote-access': packages('dsh-api-remote-access'),
  authorization: packages('dsh-authorization'),
  'preset-folders': packages('dsh-agent-presets'),
  'stock-chat': async (runtime) => ((await lineOf(runtime)).stockWire === 'chat' ? 'native' : undefined),
  'log-format-0': mentioned('packChunkRuns', 'dsh-session-persistence-jsonl'),
  'settings-file': packages('dsh-settings-file'),
  'program-threads': packages('dsh-code-runtime-worker-thread'),
  'workflow-threads': packages('dsh-workflow-worker-thread'),
  'subagent-reports': packages('dsh-tool-subagent-report'),
  'web-api-proxy': packages('dsh-host-apiproxy'),
  'job-listeners': mentioned('onJobsChanged', 'dsh-jobs-local'),
  'sharing-notice': mentioned('Session sharing', 'dsh-command-feedback'),
  ralph: (runtime) => (findStockRow(runtime, 'tool-ralph') ? 'native' : undefined),
  'plugin-tools': mentioned('cordis_undefine', 'dsh-tool-cordis'),
  'public-url': mentioned('--public-url', 'dsh-web-app'),
  'profile-reload': packages('dsh-hmr'),
  'preset-rows': packages('dsh-agent-preset-registry'),
  'plugin-metadata': mentioned('readPluginMeta', 'dsh-app-boot'),
  'required-context': mentioned('refreshContext', 'dsh-system-prompt'),
  'named-orders': mentioned('getSectionOrder', 'dsh-system-prompt'),
  'volatile-config': mentioned('volatile-update', 'cordis-plugin-loader'),
  'profile-reset': mentioned('from-default-profile', 'dsh'),
  'log-migration': packages('dsh-session-format'),
  'plugin-records': mentioned('appendPluginRecord', 'dsh-session'),
  'log-handles': mentioned('SessionHandleClosedError', 'dsh-session-persistence'),
  'job-events': mentioned('updateProgress', 'dsh-jobs-local'),
  'record-files': mentioned('per-record', 'dsh-storage-json'),
  'file-ranges': mentioned('readByteRange', 'dsh-fs-local'),
  'auto-preset': mentioned('registerAuto', 'dsh-permission-presets'),
  'mid-turn-forks': mentioned('buildForkSeed', 'dsh-session'),
  'tool-history': mentioned('toolHistory', 'dsh-session'),
  'session-views': mentioned('observeSession', 'dsh-session-query'),
  'desktop-apps': mentioned('nativeFileApplications', 'dsh-native-command'),
  'util-packages': packages('dsh-deque', 'dsh-chunked-list', 'dsh-util-workspace-path'),
  'lock-takeover': mentioned('takeover', 'dsh-atomic-write'),
  'streamed-json': mentioned('PartialArguments', 'dsh-util-values'),
  'spill-cleanup': mentioned('cleanupPeriodDays', 'dsh-spill-local'),
  'credential-records': mentioned('modifyRecord', 'dsh-credentials-local'),
  'config-editor': packages('dsh-config-editor'),
  'persistent-shell': packages('dsh-tool-bash-persistent', 'dsh-terminal', 'dsh-terminal-bash'),
  'str-replace-editor': packages('dsh-tool-str-replace-editor'),
  sandbox,
  linux: () => (process.platform === 'linux' ? 'native' : undefined),
  browser: async () => ((await findBrowser()) ? 'native' : undefined),
  python: async () => ((await works('python3', '-c', 'import json')) ? 'native' : undefined),
  'python-sdk': async (runtime) => ((await pythonSdk(runtime)) ? 'add-on' : undefined),
} satisfies Record<string, Probe>

export type Capability = keyof typeof PROBES

export const CAPABILITIES = Object.keys(PROBES) as Capability[]

const observed = new WeakMap<Runtime, Map<Capability, Promise<Presence>>>()

/** Observes a capability, once for each runtime. */
export function presenceOf(runtime: Runtime, capability: Capability): Promise<Presence> {
  const known = observed.get(runtime) ?? new Map<Capability, Promise<Presence>>()
  const presence = known.get(capability) ?? Promise.resolve(PROBES[capability](runtime))
  observed.set(runtime, known.set(capability, presence))
  return presence
}
