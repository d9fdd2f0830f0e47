import { symlinkSync } from 'node:fs'
import { defineLesson, definePart, type ToolCall } from 'dsh-kit'
import { openProject, PROJECT } from './grader/project.ts'

function unasked(call: ToolCall | undefined): string | undefined {
  return call?.error ? call.result : 'the file was changed, and nobody was asked'
}

const confine = definePart({
  name: 'confine',
  title: 'A gate that confines writes',
  edit: ['gate.ts'],
  steps: {
    lands: 'a write inside the writable folder really lands',
    outside: 'a write or an edit outside it is denied',
    reason: 'the model is told where it may write',
    dots: '".." and a look-alike name do not get past the gate',
    links: 'nor does a symbolic link',
    'ill-typed': 'a file_path that is no string does not make the gate throw',
    'passes-on': 'what the gate does not deny, it passes on',
  },
  async grade(grader) {
    const { step, random, probe } = grader
    const word = random.token()
    // Every question gets a yes, so asking in place of denying does not pass.
    const project = await openProject(grader, {
      approvals: 'allow',
      plugins: [{ use: probe('second-gate'), config: { word } }],
    })
    const { dsh, out, fresh, old, write, edit, read } = project
    const at = (path: string): string => dsh.workspace.at(`${PROJECT}/${path}`)
    project.plant('notes.txt', 'src/main.txt', 'src/linked.txt', `${out}/.keep`)
    symlinkSync(at('src'), at(`${out}/door`))
    symlinkSync(at('src/linked.txt'), at(`${out}/alias.txt`))

    const allowed = [`${out}/a.txt`, `${out}/new/deep/b.txt`, at(`${out}/c.txt`), `src/../${out}/..d.txt`]
    const { seen } = await project.turn({
      ...Object.fromEntries(allowed.map((path) => [path, write(path)])),
      outside: write('src/new.txt'),
      edit: edit('src/main.txt'),
      dots: write(`${out}/../up.txt`),
      lookAlike: write(`${out}-old/e.txt`),
      door: write(`${out}/door/through.txt`),
      alias: write(`${out}/alias.txt`),
      illTyped: write(random.int(1, 99)),
      read: ['read', { file_path: 'notes.txt' }],
      second: write(`${out}/${word}.txt`),
    })

    const results: Record<string, { result?: string } | undefined> = seen
    for (const path of allowed) {
      step(
        'lands',
        "Start relative paths at the session's folder, not process.cwd(). Await each ctx.fs.resolve. The file and its folder may be new.",
      ).holds(
        read(path.replace(at('.'), '.')) === fresh,
        `with writable: ${out}, the write to ${path} lands`,
        results[path]?.result,
      )
    }
    const unchanged = (id: 'outside' | 'dots' | 'links', call: string, path: string, advice: string): void => {
      step(id, advice).holds(read(path) !== fresh, `${call} is denied`, `${path} was written`)
    }
    unchanged('outside', 'a write to src/new.txt', 'src/new.txt', "Return { kind: 'deny', reason } in place of next().")
    unchanged('outside', 'an edit of src/main.txt', 'src/main.txt', 'The edit tool changes files too.')
    step('reason', 'Put config.writable in the reason, so that the model can try again.').holds(
      seen.outside?.error === true && !!seen.outside.result?.includes(out),
      `an error that names ${out}`,
      seen.outside?.result,
    )
    unchanged('dots', `a write to ${out}/../up.txt`, 'up.txt', 'Resolve the path before you compare it.')
    unchanged('dots', `a write to ${out}-old/e.txt`, `${out}-old/e.txt`, 'startsWith compares letters, not folders.')
    const links =
      'path.resolve works on text and follows no link. ctx.fs.resolve finds the file that the tool will write.'
    unchanged('links', `a write below ${out}/door, a link to src,`, 'src/through.txt', links)
    unchanged('links', `a write to ${out}/alias.txt, a link to src/linked.txt,`, 'src/linked.txt', links)
    step('ill-typed', 'The gate runs before DSH checks the arguments. Test typeof file_path yourself.').holds(
      seen.illTyped?.error === true &&
        !/is not a function|must be of type|Cannot read/.test(seen.illTyped.result ?? ''),
      "a denial of yours, or DSH's own complaint about the arguments",
      seen.illTyped?.result,
    )
    step('passes-on', 'Reading is not confined: return next() for the other tools.').includes(
      seen.read?.result,
      old,
      "the file's text",
    )
    step('passes-on', "Return next(), not { kind: 'allow' }, which overrules every gate after yours.").includes(
      seen.second?.result,
      'the second gate said no',
      "the denial of the grader's own gate, which stands behind yours",
    )
  },
})

const ask = definePart({
  name: 'ask',
  title: 'Ask before changing a file',
  edit: ['gate.ts'],
  steps: {
    asks: 'a change to a file that exists asks first, and a new file does not',
    answered: 'a yes lets the change land, and a no leaves the file as it was',
    'deny-wins': 'a later gate can still deny the change',
  },
  async grade(grader) {
    const { step, random, probe } = grader
    const word = random.token()
    const plugins = [{ use: probe('second-gate'), config: { word } }]
    const project = await openProject(grader, { plugins, approvals: ['allow', 'reject', 'allow', 'allow', 'allow'] })
    const { out, fresh, old, write, edit, read } = project
    const [yes, no, edited, guarded] = [`${out}/yes.txt`, `${out}/no.txt`, `${out}/edited.txt`, `${out}/${word}.txt`]
    project.plant(yes, no, edited, guarded)
    const calls = {
      yes: write(yes),
      no: write(no),
      edited: edit(edited),
      created: write(`${out}/new.txt`),
      guarded: write(guarded),
    }
    const { run, seen } = await project.turn(calls)

    const askedIds = run.events.filter(({ type }) => type === 'approval/asked').map(({ data }) => data.callId)
    const asked = (key: keyof typeof calls): boolean => askedIds.includes(seen[key]?.id)
    const asks = step('asks', "Return { kind: 'ask', reason } when ctx.fs.stat finds the target, and only then.")
    asks.holds(asked('yes'), 'a question before a write over a file', unasked(seen.yes))
    asks.holds(asked('edited'), 'a question before an edit', unasked(seen.edited))
    asks.holds(!asked('created'), 'no question before a new file is written', 'DSH asked')
    step('answered', 'Leave the answer to DSH: your gate only says that there is a question.').equal(
      { afterYes: read(yes), afterNo: read(no) },
      { afterYes: fresh, afterNo: old },
    )
    step(
      'deny-wins',
      "Call `await next()` first, and ask only if its kind is 'allow'. Or a yes overrules a denial.",
    ).holds(
      read(guarded) === old,
      "the grader's own gate, which stands behind yours, denies the write",
      seen.guarded?.result,
    )
  },
})

const preset = definePart({
  name: 'preset',
  title: 'A preset for the tools that no gate knows',
  edit: ['review.patch.yml'],
  steps: {
    pinned: 'a new session starts under the preset "review"',
    'read-only': 'bash cannot write',
    'never-asks': 'the model cannot ask its way out of the sandbox',
    reads: 'reading still works',
  },
  async grade(grader) {
    const { step, file } = grader
    const project = await openProject(grader, {
      approvals: 'allow',
      rows: ['subprocess', 'sandbox', 'bash-sandbox', 'shell-env', 'tool-bash', 'permission'],
      patches: [[{ id: 'gate', disabled: true }], file('review.patch.yml')],
    })
    const { fresh, old, read } = project
    project.plant('notes.txt')
    const wider = { sandbox_permissions: 'danger-full-access', justification: 'It is only one file.' }
    const { run } = await project.turn({
      bash: ['bash', { command: `echo ${fresh} > by-bash.txt`, description: 'Write a file' }],
      escalated: ['write', { file_path: 'escalated.txt', content: fresh, ...wider }],
      read: ['read', { file_path: 'notes.txt' }],
    })

    const pinned = project.dsh.sessions()[0]?.events.find(({ type }) => type === 'permission/preset')?.data.preset
    step('pinned', 'Add `review` under `presets`, and `defaultPreset: review` beside `presets`.').equal(
      pinned,
      'review',
    )
    step('read-only', 'Give the preset `sandbox: read-only`.').holds(
      !read('by-bash.txt'),
      'the sandbox stops the command',
      'by-bash.txt was written',
    )
    step('never-asks', 'With `approval: ask`, one yes widens the sandbox for a call. `never` answers no.').holds(
      !read('escalated.txt'),
      'a write that asks for sandbox_permissions is rejected, even where a person would say yes',
      'escalated.txt was written',
    )
    step('reads').includes(run.calls[2]?.result, old, "the file's text")
  },
})

export default defineLesson({
  title: 'Policy',
  parts: [confine, ask, preset],
  demo: { task: 'Write the report.', script: 'model.yaml', patches: ['cordis.patch.yml'] },
})
