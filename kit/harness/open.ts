import { startMock } from '../../mock-llm/index.ts'
import { keepLoopbackFromProxy } from '../process/proxy.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import type { InstanceOptions } from './home/options.ts'
import { Instance } from './instance.ts'
import { lineOf } from './survey/line.ts'
import { redact, rememberSecrets } from '../secrets/redact.ts'

export async function openInstance(runtime: Runtime, options: InstanceOptions = {}): Promise<Instance> {
  keepLoopbackFromProxy()
  const line = await lineOf(runtime)
  rememberSecrets([options.model, options.files], 'field')
  const model = await startMock({ script: options.model, redact })
  let instance: Instance | undefined
  try {
    instance = new Instance(runtime, line, model)
    for (const [name, content] of Object.entries(options.files ?? {})) instance.workspace.write(name, content)
    return instance
  } catch (error) {
    await (instance ?? model).close()
    throw error
  }
}

/** Lends an instance for one piece of work. */
export async function withInstance<Value>(
  runtime: Runtime,
  options: InstanceOptions,
  work: (instance: Instance) => Promise<Value>,
): Promise<Value> {
  const instance = await openInstance(runtime, options)
  return work(instance).finally(() => instance.close())
}
