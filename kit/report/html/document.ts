import { createHash } from 'node:crypto'
import { Markup, markup } from '../markup.ts'
import { STYLE } from './style.ts'

interface Document {
  title: string
  /** Added to the style that all pages share. */
  style: string
  body: Markup
  /** The only script that the page may run. */
  script?: string
}

/** One page that needs no other file, and may load none. */
export function htmlDocument({ title, style, body, script }: Document): string {
  const scripts = script ? `'sha256-${createHash('sha256').update(script).digest('base64')}'` : "'none'"
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src ${new Markup(scripts)}">
<title>dsh-kit: ${title}</title>
<style>${new Markup(STYLE + style)}</style>
</head>
<body>
${body}
${script !== undefined && markup`<script>${new Markup(script)}</script>\n`}</body>
</html>
`.source
}
