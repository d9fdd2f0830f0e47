import type { Result } from '../results.ts'
import { duration, oneLine } from '../../../files/text.ts'
import { borrowedBriefly } from '../wording.ts'
import { type Paint, STATUS_STYLES } from './paint.ts'

export function renderResultLine(result: Result, paint: Paint): string {
  const { id, status, via, ms, missing = [] } = result
  const remarks =
    status === 'unsupported'
      ? [missing.length > 0 && `needs ${missing.join(', ')}`]
      : [
          via !== 'native' && `via ${via}`,
          result.borrowed && borrowedBriefly(result.borrowed),
          result.hazard && 'hazard',
          result.control && `control ${result.control}`,
          result.flaky && 'flaky',
          duration(ms),
        ]
  const remark = oneLine(remarks.filter(Boolean).join(', '))
  return `${paint(STATUS_STYLES[status], status)}  ${oneLine(id)}${remark && paint('dim', `  (${remark})`)}`
}
