import { z } from 'zod'
import { replySchema, scriptSchema } from '../../../mock-llm/script/schema.ts'
import { expectSchema, turnExpectSchema } from '../expect/schema.ts'
import { httpStubSchema } from '../http-schema.ts'
import { pageSchema, routeSchema, settingsSchema } from './web-schema.ts'

const SECONDS_IN_A_DAY = 86_400

const path = z.string().min(1)
const approval = z.enum(['allow', 'reject'])
const task = z.string().regex(/\S/, 'the task is blank. Say what the user asks.').describe('What the user asks.')
const model = z.union([z.array(replySchema), scriptSchema, z.string()]).describe('A script, or just its replies.')

const command = z
  .string()
  .regex(/^\/\S/, 'a command starts with "/" and its name.')
  .describe('A slash command, in place of a task.')
const files = z.record(z.string(), z.union([z.string(), z.strictObject({ from: path })]))
const release = z.string().min(1)

const plugin = z.strictObject({
  use: path.describe('A .js or .ts file, or a package folder.'),
  config: z.unknown().optional(),
  id: z.string().min(1).optional().describe("The row's id. For a bundle: the row that takes the config."),
})

/** Only the outline is ours to check: the rest of an entry is DSH's format. */
const patchEntry = z
  .looseObject({
    id: z.string().optional(),
    insert: z.array(z.looseObject({ id: z.string().optional(), name: z.string() })).optional(),
  })
  .refine((entry) => entry.id ?? entry.insert, 'a patch entry needs "id" or "insert".')

const recordedResult = z.union([z.string(), z.strictObject({ text: z.string(), error: z.boolean().optional() })])

const turn = z
  .strictObject({
    task,
    command,
    settings: settingsSchema.describe('Settings to save, by the name of their group.'),
    route: routeSchema,
    page: pageSchema,
    waitFor: z.string().min(1).describe('Wait for an event: of the session, or one that a plugin emits.'),
    model,
    newSession: z.boolean().describe('Close the session before this turn, and start another.'),
    expect: turnExpectSchema,
    restart: z.boolean().describe('End DSH before this turn, and resume the session in a new process.'),
  })
  .partial()

const scenario = z
  .strictObject({
    name: z.string().min(1).describe('The default is the task.'),
    dsh: z.union([release, z.array(release).min(1)]).describe('The DSH to run on, as for --dsh, or several.'),
    plugins: z.array(z.union([path, plugin])).describe('The plugins under test. Paths start at this file.'),
    patches: z.array(z.union([path, patchEntry, z.array(patchEntry)])).describe('Patch files, or patch entries.'),
    profile: z
      .enum(['headless', 'base', 'bare', 'web'])
      .describe('The default is headless; with settings, a route or the page, web.'),
    rows: z.array(z.string()).describe('Stock rows to add to the profile, by id.'),
    wire: z.enum(['messages', 'chat']).describe("The default is that of the runtime's stock adapter."),
    permission: z.enum(['read-only', 'workspace-write', 'danger-full-access']),
    approvals: z.union([approval, z.array(approval)]).describe('The answer to every approval request, or one each.'),
    env: z.record(z.string(), z.string().nullable()).describe('Variables for DSH. null unsets one.'),
    answers: z
      .array(z.union([z.string(), z.array(z.string())]))
      .describe('One for each question that the user is asked.'),
    provider: z
      .strictObject({ id: z.string().min(1), model: z.string().min(1) })
      .describe("A plugin's own provider and model, to take the turns through."),
    home: files.describe('Files to put in $DSH_HOME before the boot.'),
    files: files.describe("The workspace's first files: their text, or a file or folder to copy."),
    http: z.array(httpStubSchema).describe('Answers to outbound requests. Any other request is blocked.'),
    replay: z
      .record(z.string(), z.array(recordedResult))
      .describe('Recorded results by tool name, in order. These tools never execute.'),
    timeout: z.number().positive().max(SECONDS_IN_A_DAY).describe('The deadline of each wait on DSH, in seconds.'),
    reuse: z.boolean().describe("Share one DSH process among the file's scenarios."),
    task,
    command,
    route: routeSchema,
    page: pageSchema,
    model,
    turns: z.array(turn).min(1).describe('In place of task: several turns of one session.'),
    expect: expectSchema,
  })
  .partial()

/** A `*.dsh.yaml` file: one scenario, or several that share the keys beside `scenarios`. */
export const scenarioFileSchema = scenario.extend({ scenarios: z.array(scenario).min(1).optional() })

export type ScenarioData = z.output<typeof scenario>
