/** What every page of the kit's shares. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --ink: #1b2029; --muted: #5c6675; --line: #dde1e7;
  --green: #17733b; --red: #c0262d; --amber: #8a5a00; --blue: #2556c7; --violet: #7440c0;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1217; --card: #181c24; --ink: #e4e8ee; --muted: #98a2b3; --line: #2b323e;
    --green: #56cc83; --red: #ff8585; --amber: #e8b64c; --blue: #82aaff; --violet: #c39bff;
  }
}
.pass, .assistant, .added { --tone: var(--green) }
.fail, .failed, .error, .removed { --tone: var(--red) }
.expected-fail, .hazard, .warning { --tone: var(--amber) }
.add-on, .user, .hunk { --tone: var(--blue) }
.kit, .call { --tone: var(--violet) }
.unsupported, .absent, .not-run, .native, .reasoning, .event { --tone: var(--muted) }
.result, .end { --tone: var(--ink) }

* { box-sizing: border-box }
[hidden] { display: none !important }
body {
  max-width: 74rem; margin: 0 auto; padding: 1.4rem 1rem 3rem;
  background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
h1 { margin: 0; font-size: clamp(1.25rem, 4vw, 1.8rem); letter-spacing: -.02em }
h2 { margin: 1.6rem 0 .6rem; font-size: 1.1rem }
h3, h4 { margin: .8rem 0 .4rem; font-size: .95rem }
p { margin: .2rem 0 }
a { color: var(--blue); text-decoration: none }
a:hover { text-decoration: underline }
code, pre { font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace }
pre { max-height: 24rem; margin: 0; overflow: auto; white-space: pre-wrap }
dl { display: grid; grid-template-columns: fit-content(45%) minmax(0, 1fr); gap: .2rem 1rem; align-items: baseline; margin: .6rem 0 }
dt, .muted, thead { color: var(--muted) }
dd { margin: 0; white-space: pre-wrap }
table { width: 100%; border-collapse: collapse }
th, td { padding: .35rem .6rem; text-align: left; vertical-align: top; font-weight: 400 }
tbody tr { border-top: 1px solid var(--line) }

.brand { color: var(--blue); font-weight: 600 }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(16rem, 100%), 1fr)); gap: .7rem; margin: .8rem 0 }
.card { padding: .7rem 1rem; border: 1px solid var(--line); border-radius: 10px; background: var(--card) }
.card h2 { display: flex; justify-content: space-between; align-items: center; gap: 1rem; margin: 0; font-size: 1rem }
.scroll { overflow-x: auto; overflow-wrap: normal }
.bar { display: flex; height: 6px; margin: .4rem 0; overflow: hidden; border-radius: 4px }
.bar i { background: var(--tone) }
.badge, .error { background: color-mix(in srgb, var(--tone) 13%, transparent); color: var(--tone) }
.badge { padding: .1rem .55rem; border-radius: 1rem; font-size: .78rem; font-weight: 600; white-space: nowrap }
`
