// The rows that DSH 0.1 runs, and their values. `a|b` is a value that differs between agent presets.

const SHARED = `
agent-default-model provider=deepseek-official model=deepseek-v4-flash
agent-instructions projectRootMarkers=.git maxBytes=65536 maxSourceBytes=1048576
  instructionFileCandidates=AGENTS.md,CLAUDE.md localInstructionFileCandidates=AGENTS.local.md,CLAUDE.local.md
agent-loop maxParallelToolCalls=10
approval policy=ask
attachment-local maxImageBytes=3670016 maxImagesPerMessage=20 maxMessageImageBytes=104857600 maxImagePixels=40000000
  maxImageDimension=2000
bash-sandbox timeoutMs=60000 maxTimeoutMs=600000 maxOutputBytes=64000 maxSpillBytes=67108864 graceMs=3000
code-runtime computeMs=60000 maxWallMs=600000 maxOutputBytes=67108864 maxOldGenerationSizeMb=512
credentials watch=true
fs-sandbox diffBasisMaxBytes=10485760
goal defaultMaxGoalRounds=256
jobs maxConcurrentJobsPerOwner=10
llm-deepseek apiKeyEnv=DEEPSEEK_API_KEY maxTokens=256000 defaultContextWindow=1000000 models.0.id=deepseek-v4-flash
  models.0.contextWindow=1000000 models.0.inputModalities=text models.1.id=deepseek-v4-pro
  models.1.contextWindow=1000000 models.1.inputModalities=text streamIdleTimeoutMs=300000
  maxRequestImageBytes=20971520
permission presets.read-only.sandbox=read-only presets.read-only.approval=ask
  presets.workspace-write.sandbox=workspace-write presets.workspace-write.approval=ask
  presets.danger-full-access.sandbox=danger-full-access presets.danger-full-access.approval=never
repeat-tool-reminder thresholds=3,5,8 argumentsPreviewChars=500
sandbox probeTimeoutMs=5000
sandbox-policy mode=workspace-write
session-persistence-jsonl packChunks=true compression=zstd writeBatchMaxDelayMs=200
session-query-sqlite openAt=never journalMode=wal defaultLimit=20 maxLimit=100 snippetChars=240 readWindowMax=50
session-title fallbackMaxWords=5 fallbackMaxBytes=40 maxTitleBytes=80
settings watch=true
skill-filesystem providerName=filesystem includeDefaultRoots=true watch=true watchMaxProjects=128
  watchFollowSymlinks=true
spill-policy maxInlineBytes=50000
subagent-fork-in-process providerName=fork
subagent-spawn-in-process providerName=spawn
system-prompt includeHarnessIdentity=true includeRuntimeContext=true
tool-bash enableRunInBackground=true
tool-fs readLimit=2000 readMaxLineLength=2000 readMaxBytes=51200 readStreamMinSize=10485760
tool-fs-search sampleOverCapGlobResults=false globMaxResults=100 grepMaxMatches=250 grepMaxLineBytes=2000
  searchMetaMaxBytes=65536 rawOutputMaxBytes=20000000 graceMs=3000 stderrMaxBytes=65536 timeoutMs=30000
tool-goal blockedAfterConsecutiveRounds=3
tool-jobs waitTimeoutMs=30000 maxWaitTimeoutMs=600000 completionDelivery=wakeup maxConsecutiveWakes=3
tool-ralph subagentProvider=spawn maxRounds=64 maxHandoffChars=16384 maxResultChars=16384
tool-result-pruner thresholdChars=8192 headChars=4096 tailChars=1024
tool-subagent provider=spawn toolName=subagent enableRunInBackground=true backgroundMode=continuable maxDepth=3
tool-subagent-report reportDelivery=next-step
tool-todo allowParallelInProgress=true
tool-web search=true fetch=false searchMaxResults=8 searchMaxQueries=4 fetchTimeoutMs=30000 searchTimeoutMs=60000
  fetchMaxOutputChars=200000
tool-workflow toolName=workflow maxResultChars=50000
tools mode=native maxParallelSubCalls=10
web searchProvider=deepseek-official
web-search-deepseek apiKeyEnv=DEEPSEEK_API_KEY model=deepseek-v4-flash apiVersion=2023-06-01 maxTokens=4096 maxUses=5
workflow-worker-thread provider=spawn maxConcurrentAgents=0 maxTotalAgents=1000 maxItemsPerCall=4096
  syncTimeoutMs=5000 disposeGraceMs=5000
agent command-compact command-feedback command-goal commands compaction-basic fs-observation-policy goal-round-driver
llm llm-pi-ai llm-retry plan-mode session session-checkpoint-policy session-projection shell-env skill spill-local
subagent subprocess timeout-policy timer token-meter tool-skill tool-subagent-control tool-subagent-list-agents typert
typert-gateway typert-loader user-questions`

export const headless = `${SHARED}
tool-str-replace-editor maxOutputChars=16000
tool-subagent-fork provider=fork toolName=subagent_fork enableRunInBackground=true backgroundMode=one-shot maxDepth=3
headless-startup`

export const web = `${SHARED}
agent-presets default=standard roots.0.trust=system
api-gateway coldBlankProbeMaxBytes=1024
connection maxRequestBodyBytes=167772160
cordis-host-runner vmTimeoutMs=5000
file-reference-local maxResults=20 maxEntries=10000 excludedDirectories=.git,node_modules
fs-local diffBasisMaxBytes=10485760
message-feedback maxNoteBytes=8192
persistent-bash backendType=shell timeoutMs=300000 maxOutputChars=16000
persona complete=false|true includeRuntimeContext=false|true
session-projection-cache writeEveryEvents=200 writeIntervalMs=5000
session-reference maxReferences=3 candidateLimit=50 maxReferenceBytes=65536
storage-domain backend=json
str-replace-editor maxOutputChars=16000
terminal-bash backendType=shell shellDialect=bash rows=40 cols=160 scrollbackLines=10000 scrollbackMaxBytes=4194304
  maxReadBytes=262144 idleSilenceMs=3000 handoffGraceMs=500 timeoutMs=300000 disposeGraceMs=3000
tool-presentation mode=code
tool-subagent-fork provider=fork toolName=subagent_fork enableRunInBackground=true backgroundMode=continuable
  maxDepth=3
web-runtime surfaceContext=true
webserver host=127.0.0.1
api-remotes client-runtime cordis-client-runner directory-picker modules plugin-inventory pty session-log-download
session-stats storage storage-json tool-ask-user tool-cordis web-startup workspace`
