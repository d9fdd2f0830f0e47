// The rows that DSH 0.2 runs, and their values. `a|b` is a value that differs between agent presets.

const SHARED = `
agent-default-model provider=deepseek-official model=deepseek-flash
agent-instructions projectRootMarkers=.git maxBytes=65536 maxSourceBytes=1048576
  instructionFileCandidates=AGENTS.md,CLAUDE.md localInstructionFileCandidates=AGENTS.local.md,CLAUDE.local.md
agent-loop maxParallelToolCalls=10
approval policy=ask
attachment-local maxImageBytes=20971520 maxImagesPerMessage=20 maxMessageImageBytes=209715200 maxImagePixels=64000000
  maxImageDimension=8192 normalizedImageMaxPixels=4194304 normalizedImageMaxDimension=8192
  normalizedImageMaxBytes=4194304
bash-sandbox timeoutMs=60000 maxTimeoutMs=600000 maxOutputBytes=64000 maxSpillBytes=67108864 graceMs=3000
fs-sandbox diffBasisMaxBytes=10485760
goal defaultMaxGoalRounds=256
jobs maxConcurrentJobsPerOwner=10 retainBytes=262144 settledRetainBytes=16384
llm-deepseek maxTokens=256000 defaultContextWindow=1000000 models.0.id=deepseek-flash models.0.contextWindow=1000000
  models.0.systemPromptUpdate=in-history models.0.toolUpdate=addition-only models.0.inputModalities=text,image
  models.1.id=deepseek-v4-pro models.1.contextWindow=1000000 models.1.inputModalities=text streamIdleTimeoutMs=300000
  maxRequestFilesBytes=134217728 maxInlineRequestImageBytes=20971520 maxImagesPerRequest=600 filesApiTimeoutMs=60000
  fileExpiresAfterSeconds=604800 fileRefreshMarginSeconds=3600 fileQuotaCleanupBatch=100 apiKeyEnv=DEEPSEEK_API_KEY
permission presets.read-only.sandbox=read-only presets.read-only.approval=ask
  presets.workspace-write.sandbox=workspace-write presets.workspace-write.approval=ask
  presets.danger-full-access.sandbox=danger-full-access presets.danger-full-access.approval=never
plugin-manager pnpmCommand=pnpm outputBytes=16384 lockWaitMs=120000 inspectTimeoutMs=20000
  githubConnectionTimeoutMs=5000 idleTimeoutMs=600000
plugin-package-inventory-deepseek enabled=true
ptc-runtime executionMode=per-call timeoutMs=120000 maxTimeoutMs=600000 maxOutputBytes=67108864
  maxOldGenerationSizeMb=512 maxMessageBytes=134217728 maxPendingCalls=128 graceMs=3000
repeat-tool-reminder thresholds=3,5,8 argumentsPreviewChars=500
sandbox probeTimeoutMs=5000
sandbox-policy mode=workspace-write
session-log-deepseek enabled=true maxBytes=8388608
session-persistence-jsonl compression=zstd
session-projection-cache writeEveryEvents=200 writeIntervalMs=5000
session-query-sqlite openAt=never journalMode=wal defaultLimit=20 maxLimit=100 snippetChars=240 readWindowMax=50
session-title fallbackMaxWords=5 fallbackMaxBytes=40 maxTitleBytes=80
skill-filesystem providerName=filesystem includeDefaultRoots=true watch=true watchMaxProjects=128
  watchFollowSymlinks=true
spill-local cleanupPeriodDays=30
spill-policy maxInlineTokens=12500
storage-domain backend=json
subagent maxDepth=1 maxActiveSubagents=8
subagent-fork-in-process providerName=fork
subagent-spawn-in-process providerName=spawn
system-prompt includeHarnessIdentity=true includeRuntimeContext=true
tool-bash enableRunInBackground=true promoteOnTimeout=true
tool-fs-search sampleOverCapGlobResults=false globMaxResults=100 grepMaxMatches=250 grepMaxLineBytes=2000
  searchMetaMaxBytes=65536 rawOutputMaxBytes=20000000 graceMs=3000 stderrMaxBytes=65536 timeoutMs=30000
tool-goal blockedAfterConsecutiveRounds=3
tool-jobs waitTimeoutMs=30000 maxWaitTimeoutMs=600000 completionDelivery=wakeup
tool-result-pruner thresholdChars=8192 headChars=4096 tailChars=1024
tool-subagent-fork provider=fork toolName=subagent_fork modelSelectionSettings=false
tool-todo allowParallelInProgress=true
tool-web search=true fetch=true searchMaxResults=8 searchMaxQueries=4 fetchTimeoutMs=30000 searchTimeoutMs=60000
  fetchMaxOutputChars=200000
tool-workflow toolName=workflow maxResultChars=50000 enableRunInBackground=true
tools mode=native maxParallelSubCalls=10
typert-gateway websocketHeartbeatIntervalMs=2000 streamInboxBytes=262144
web searchProvider=deepseek-official fetchProvider=http
web-deepseek-api apiKeyEnv=DEEPSEEK_API_KEY count=10 sendOriginalQuestion=true
web-fetch-http maxResponseBytes=5000000 maxBodyChars=100000 timeoutMs=30000 maxRedirects=5
web-search-deepseek apiKeyEnv=DEEPSEEK_API_KEY model=deepseek-v4-flash apiVersion=2023-06-01 maxTokens=4096 maxUses=5
workflow-ptc provider=spawn maxConcurrentAgents=0 maxTotalAgents=1000 maxItemsPerCall=4096 syncTimeoutMs=5000
agent command-compact command-feedback command-goal commands compaction-basic config-editor
deepseek-llm-api-extensions fs-observation-policy goal-round-driver image-offload llm llm-pi-ai llm-retry
mcp-resources otel plan-mode remote-access session session-checkpoint-policy session-projection settings shell-env
skill storage storage-json subprocess timeout-policy timer token-meter tool-skill tool-subagent-control
tool-subagent-list-agents tool-working-directory typert typert-loader user-questions working-directory`

const WITHOUT_PRESETS = `${SHARED}
tool-fs read=true readImage=true write=true edit=true readLimit=2000 readMaxLineLength=2000 readMaxBytes=51200
  readStreamMinSize=10485760
tool-subagent provider=spawn toolName=subagent modelSelectionSettings=false`

export const headless = `${WITHOUT_PRESETS}
headless-startup`

export const acp = `${WITHOUT_PRESETS}
acp acp-app-startup`

export const sdkMinimal = `
llm-deepseek
persistent-bash timeoutMs=300000 maxOutputChars=16000
sandbox-policy mode=danger-full-access
sdk-app-startup profile=sdk-minimal
sdk-jsonrpc-server maxTokensAsSuccess=false
session-title fallbackMaxWords=5 fallbackMaxBytes=40 maxTitleBytes=80
sessions compression=none
system-prompt includeHarnessIdentity=false includeRuntimeContext=false
terminal-bash shellDialect=bash timeoutMs=300000
tool-fs read=false readImage=true write=false edit=false
agent agent-loop attachment-local compaction-basic deepseek-llm-api-extensions filesystem image-offload jobs llm
llm-retry mcp-resources plugin-package-inventory-deepseek pty sandbox session session-log-deepseek session-projection
subprocess timer token-meter tool-working-directory tools working-directory`

export const web = `${SHARED}
agent-preset-registry default=standard
connection recovery.backoffBaseMs=500 recovery.backoffFactor=2 recovery.backoffMaxMs=10000
  recovery.generationReadyWarnMs=3000 recovery.generationReadyTimeoutMs=15000 cookieMaxAgeDays=30
  maxRequestBodyBytes=314572800
cordis-host-runner vmTimeoutMs=5000 clientInspectTimeoutMs=10000
credentials watch=true
file-reference-local maxResults=20 maxEntries=50000
job-controller observeMaxFrameBytes=65536
message-feedback maxNoteBytes=8192
persistent-bash backendType=shell timeoutMs=300000 maxOutputChars=16000
persona complete=false|true includeRuntimeContext=false|true
present maxFiles=8
schedule deliveryHistoryDays=30 deliveryHistoryRecords=200
session-reference maxReferences=3 candidateLimit=50 referenceContextFraction=0.2
subagent-model-selection-settings enabled=false
terminal-bash backendType=shell shellDialect=bash rows=40 cols=160 scrollbackLines=10000 scrollbackMaxBytes=4194304
  maxReadBytes=262144 idleSilenceMs=3000 handoffGraceMs=500 promptTailGraceMs=0 timeoutMs=300000 disposeGraceMs=3000
terminal-controller maxTerminals=8 maxCols=500 maxRows=200 scrollback=1000 maxBufferedBytes=2097152
  maxInputBytes=65536 disposeGraceMs=1000 unattendedTimeoutMs=7200000 cleanupRetryMs=60000
tool-ask-user mode=legacy timeout=120
tool-fs read=false|true readImage=true write=false|true edit=false|true readLimit=2000 readMaxLineLength=2000
  readMaxBytes=51200 readStreamMinSize=10485760
tool-presentation mode=ptc
tool-subagent provider=spawn toolName=subagent modelSelectionSettings=true
web-runtime surfaceContext=true
webserver host=127.0.0.1 compression=gzip
workspace-changes timeoutMs=30000 outputMaxBytes=8388608 maxFiles=500 maxFileBytes=2097152 diffTimeoutMs=100
workspace-controller documentsLookupTimeoutMs=10000
workspace-files maxBytes=2097152 maxFileBytes=33554432 maxLines=5000 maxEntries=2000
api-remotes authorization cordis-client-runner cordis-inspect-providers directory-picker file-upload
harness-dev-context modules plugin-inventory pty resources session-controller session-log-download session-stats
session-turn-outline settings-controller time-context tool-cordis tool-plugin-manager tool-plugin-market tool-schedule
web-startup workspace`
