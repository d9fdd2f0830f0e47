import { CODES } from '../kit/diagnose/codes.ts'

export const FINDINGS_PAGE = 'docs/reference/findings.md'

/** `npm run schemas` writes it, and a test finds it stale. */
export function findingsPage(): string {
  const groups = Object.entries(CODES).map(([group, codes]) => {
    const rows = Object.entries(codes).map(([code, meaning]) => `| \`${code}\` | ${meaning} |`)
    return [`## ${group}`, '', '| Code | Meaning |', '|---|---|', ...rows].join('\n')
  })
  const lead = `A finding is \`{ code, cause, cure, place, row }\`. In the [JSON results](results.md) it stands under a check's \`findings\`, or a result's \`warnings\`; in text, its code follows the cause in brackets. A code never changes its meaning, so match on it and not on the words. This page is generated from \`kit/diagnose/codes.ts\`.`
  return `${['# Findings', lead, ...groups].join('\n\n')}\n`
}
