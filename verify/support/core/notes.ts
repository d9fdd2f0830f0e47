import type { Dsh } from 'dsh-kit'

/** The values that plugins have noted under a topic, in order. */
export type Notes = <Value = unknown>(topic: string) => Value[]

/** What the plugins have noted so far. It can still be asked once the handle is closed. */
export function notesOf(dsh: Dsh): Notes {
  const lines = (dsh.home.read('notes.jsonl') ?? '').split('\n').slice(0, -1)
  const entries = lines.map((line) => JSON.parse(line))
  return (topic) => entries.filter((entry) => entry.topic === topic).map(({ value }) => value)
}
