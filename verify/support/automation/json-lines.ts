/** A parsed line. Its shape is what the contracts are there to find out. */
export type JsonObject = Record<string, ReturnType<typeof JSON.parse>>

export interface JsonLines {
  objects: JsonObject[]
  /** Each line that is no JSON object, and a last one that has no newline. */
  others: string[]
}

export function readJsonLines(output: string): JsonLines {
  const lines = output.split('\n')
  const unfinished = lines.pop()
  const parsed = lines.map(parseObject)
  return {
    objects: parsed.filter((object) => object !== undefined),
    others: [...lines.filter((_line, index) => !parsed[index]), ...(unfinished ? [unfinished] : [])],
  }
}

function parseObject(line: string): JsonObject | undefined {
  return line.startsWith('{') ? parseJson(line) : undefined
}

/** `undefined` for text that is no JSON. */
export function parseJson(text: string): JsonObject | undefined {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
