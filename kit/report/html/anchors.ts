import { printable } from '../../../files/text.ts'

/** From the id and the release, never from a position, so that a link outlasts the report. It holds no `?`. */
export function anchorOf(id: string, label?: string): string {
  const encoded = (text: string): string => encodeURIComponent(printable(text)).replaceAll('%2F', '/')
  return label === undefined ? encoded(id) : `${encoded(id)}@${encoded(label)}`
}
