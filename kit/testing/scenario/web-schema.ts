// The turns that need the web app.
import { z } from 'zod'

const name = z.string().min(1)
const byRole = {
  role: name.describe('Such as button, textbox or heading.'),
  name: name.describe('Its accessible name.'),
}
const target = z.union([name.describe('Text that it shows.'), z.strictObject(byRole).partial({ name: true })])

const pageStep = z
  .strictObject({
    open: z
      .union([z.enum(['chat', 'settings']), z.strictObject({ settings: name.describe("A package's name.") })])
      .describe("The chat, or the plugin's settings."),
    send: name.describe('Send a message or a command, and wait for its end.'),
    click: target,
    fill: z.strictObject({ ...byRole, text: z.string() }).partial({ role: true, name: true }),
    see: target.describe('Wait until this is visible.'),
  })
  .partial()
  .refine(
    (step) => Object.keys(step).length === 1,
    'a step is one of open, send, click, fill and see. Start each with "- ".',
  )

export const pageSchema = z.array(pageStep).min(1).describe('Steps in the page, in a real browser.')

export const settingsSchema = z
  .record(
    name,
    z.record(name, z.unknown()).refine((values) => Object.keys(values).length > 0, 'give a key and its value.'),
  )
  .refine((groups) => Object.keys(groups).length > 0, "give a group's name, and under it a key and its value.")

const path = z.string().regex(/^\/(?!\/)/, 'give a path that starts with one "/".')

export const routeSchema = z
  .union([
    path,
    z
      .strictObject({
        path,
        method: name.optional().describe('The default is GET, and with a body POST.'),
        headers: z.record(z.string(), z.string()).optional(),
        body: z.string().optional(),
        json: z.unknown().optional(),
      })
      .refine(({ body, json }) => body === undefined || json === undefined, 'give "body" or "json", not both.'),
  ])
  .describe('A request to the web app, signed in.')

export type PageStep = z.output<typeof pageStep>
export type Route = Exclude<z.output<typeof routeSchema>, string>
