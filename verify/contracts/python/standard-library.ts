import { callTool, defineContract } from 'dsh-kit'
import { GREET } from '../../support/automation/greet.ts'
import { runPython } from './program.ts'

const CLIENT = String.raw`
import json, subprocess, sys

job = json.load(sys.stdin.buffer)
dsh = subprocess.Popen(job["command"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
frames = []

def wait_for(test):
    while not any(map(test, frames)):
        line = dsh.stdout.readline()
        if not line:
            sys.exit("DSH closed its output")
        frames.append(json.loads(line))
    return next(filter(test, frames))

def call(method, params):
    request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
    print(json.dumps(request, ensure_ascii=False), file=dsh.stdin, flush=True)
    answer = wait_for(lambda frame: frame.get("id") == method)
    if "error" in answer:
        sys.exit(f"{method} failed: {answer['error']}")
    return answer["result"]

def data_of(kind):
    events = [frame["params"]["event"] for frame in frames if frame.get("method") == "session.event"]
    return [event["data"] for event in events if event["type"] == kind]

server = call("initialize", job["initialize"])["serverInfo"]["name"]
call("session/prompt", {"sessionId": "python", "contentBlocks": [{"type": "text", "text": job["task"]}]})
wait_for(lambda frame: frame.get("method") == "session.status" and frame["params"]["status"] == "idle")
call("shutdown", {})
blocks = [block for data in data_of("assistant/message") for block in data["message"]["content"]]
json.dump({
    "server": server,
    "tools": [data["name"] for data in data_of("tool/call")],
    "texts": [block["text"] for block in blocks if block["type"] == "text"],
    "ends": [data["reason"]["kind"] for data in data_of("turn/end")],
    "exit": dsh.wait(),
}, sys.stdout)
`

export default defineContract({
  id: 'python/standard-library-turn',
  claim: "Python's standard library is enough to start DSH, drive a turn with a tool over JSON-RPC, and shut it down.",
  source: 'packages/sdk/protocol/README.md',
  needs: ['python', 'json-rpc'],
  setup: {
    profile: 'bare',
    plugins: [GREET],
    model: [callTool('greet', { who: '张' }), ({ user, results }) => `${user} ${results[0]?.text}`],
  },
  async run({ dsh, line, check }) {
    const { command, args, cwd, env } = dsh.command('sdk')
    const job = {
      command: [command, ...args],
      initialize: { cwd, ...line.adapters[line.stockWire].selection },
      task: 'Greet 🐍.',
    }
    const seen = await runPython(dsh, { python: 'python3', source: CLIENT, input: job, env })
    check('server').equal(seen.server, 'deepseek-harness-sdk-runtime')
    check('tools').equal(seen.tools, ['greet'])
    check('answer').equal(seen.texts, ['Greet 🐍. Hello, 张!'])
    check('turn-end').equal(seen.ends, ['completed'])
    check('exit').equal(seen.exit, 0)
  },
  control: {
    why: 'The provider refuses.',
    setup: { model: [{ status: 401 }] },
    mustFail: ['tools', 'answer', 'turn-end'],
  },
})
