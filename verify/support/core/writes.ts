import { Folder } from '../../../kit/harness/home/folder.ts'
import { tempFolder } from '../../../kit/process/temp.ts'
import { callTool, type ReplyData } from '../../../mock-llm/index.ts'

export function bash(command: string, extra: object = {}): ReplyData {
  return callTool('bash', { command, description: 'Run a command', ...extra })
}

/** Lends a folder outside the system's temporary one. The sandbox lets anything be written there, which proves nothing. */
export async function outsideTemp<Value>(use: (folder: Folder) => Promise<Value>): Promise<Value> {
  const temp = tempFolder('dsh-kit', '/var/tmp')
  try {
    return await use(new Folder(temp.path))
  } finally {
    temp.remove()
  }
}
