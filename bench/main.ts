// Usage: npm run bench [-- NAME…]. Each figure is a ratio to a yardstick measured in the same run.
import { readdirSync } from 'node:fs'
import { availableParallelism, cpus } from 'node:os'
import { basename } from 'node:path'
import { MEASURED } from './bare-turn.ts'
import type { Benchmark } from './figure.ts'

const wanted = process.argv.slice(2)
const files = readdirSync(import.meta.dirname).filter(
  (file) => file.endsWith('.ts') && file !== basename(import.meta.filename),
)
const chosen = files.filter((file) => wanted.length === 0 || wanted.includes(basename(file, '.ts')))

process.env.DSH_KIT_DSH = MEASURED
console.log(`DSH ${MEASURED}, Node ${process.versions.node}, ${availableParallelism()} cores, ${cpus()[0]?.model}`)
for (const file of chosen) {
  const benchmark: Benchmark | undefined = (await import(`./${file}`)).default
  if (!benchmark) continue
  console.log(`\n${basename(file, '.ts')}`)
  for (const { name, value, target, met } of await benchmark()) {
    const verdict =
      target === undefined ? '' : `  [target: ${target}${met === undefined ? '' : met ? ', met' : ', MISSED'}]`
    console.log(`  ${name}: ${value}${verdict}`)
  }
}
