import type { ModelSelection } from '../lines/adapters.ts'
import { call, type Server } from './server.ts'

export interface ModelList {
  /** The ids of each provider's models. */
  providers: Record<string, string[]>
  /** Why a provider could not list its models. */
  failures: Record<string, string>
}

export async function listModels(server: Server): Promise<ModelList> {
  type Catalogue = { groups: { id: string; models: { id: string }[] }[]; failures?: { id: string; message: string }[] }
  const { groups, failures = [] } = await call<Catalogue>(server, ['session/modelCatalog'], ['llm.models'])
  return {
    providers: Object.fromEntries(groups.map(({ id, models }) => [id, models.map((model) => model.id)])),
    failures: Object.fromEntries(failures.map(({ id, message }) => [id, message])),
  }
}

export async function selectModel(server: Server, sessionId: string, selection: ModelSelection): Promise<void> {
  const request = { sessionId, ...selection }
  await call(server, ['session/selectModel', { request }], ['session.selectModel', request])
}
