/**
 * The page's only script. It holds no data: it hides and opens what the page already has.
 * The view is a function of the address, `#entry?filters`, so a reload, Back and a link all give the same one.
 */
export const SCRIPT = String.raw`
const $ = (selector, root = document) => root.querySelector(selector)
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)]
const form = $('.filters')
const fields = $$('[name]', form)
const rows = $$('.row').map((row) => ({ row, evidence: row.nextElementSibling, panels: $$('.panel', row.nextElementSibling) }))

// Values are shown with their quotes escaped, which the text that someone pastes is not.
const plain = (text) => text.toLowerCase().replaceAll('\\', '').replace(/\s+/g, ' ').trim()
const texts = new Map()
function textOf(element) {
  if (!texts.has(element)) {
    const parts = element.matches('.row') ? $$('th > a, .claim', element) : [...element.children].slice(1)
    texts.set(element, plain(parts.map((part) => part.textContent).join(' ')))
  }
  return texts.get(element)
}

function view() {
  const [, entry, query] = /^#?([^?]*)\??(.*)$/.exec(location.hash)
  return { entry, filters: new URLSearchParams(query) }
}

function addressOf(entry) {
  const set = fields.filter((field) => (field.type === 'checkbox' ? field.checked : field.value))
  const query = String(new URLSearchParams(set.map(({ name, value }) => [name, value])))
  return '#' + entry + (query && '?' + query)
}

// A link to a release that this report lacks still leads to its row.
const targetOf = (entry) => document.getElementById(entry) ?? document.getElementById(entry.split('@')[0])
const rowOf = (target) => rows.find(({ row, panels }) => row === target || panels.includes(target))

// The words as a phrase if any row has that; else each of them, anywhere.
function matcher(words) {
  const has = (terms) => (...elements) => terms.every((term) => elements.some((element) => textOf(element).includes(term)))
  if (!words) return () => true
  return rows.some(({ row, panels }) => has([words])(row, ...panels)) ? has([words]) : has(words.split(' '))
}

function show(entry) {
  const chosen = (name) => form.elements[name]?.value
  const target = targetOf(entry)
  const selected = rowOf(target)
  const tags = [chosen('status'), chosen('via'), ...$$('input:checked', form).map(({ name }) => name)].filter(Boolean)
  const matches = matcher(plain(chosen('words')))
  for (const one of rows) {
    const { row, evidence, panels } = one
    const is = (name, value) => !chosen(name) || chosen(name) === value
    const passes =
      tags.every((tag) => row.dataset.tags.split(' ').includes(tag)) &&
      is('area', row.dataset.area) &&
      is('group', row.parentNode.dataset.group) &&
      matches(row, ...panels)
    row.hidden = !passes && one !== selected
    row.classList.toggle('selected', one === selected)
    for (const panel of panels) {
      const isFound = passes && panel.matches('.problem') && !matches(row) && matches(row, panel)
      panel.hidden = !(one === selected ? target === row || target === panel : isFound)
      if (isFound) for (const fold of $$('details', panel)) fold.open ||= matches(fold)
    }
    evidence.hidden = panels.every((panel) => panel.hidden)
    for (const link of $$('a', row)) link.ariaExpanded = String(!evidence.hidden && !targetOf(link.hash.slice(1)).hidden)
  }
  for (const group of $$('[data-group]')) {
    const { length } = $$('.row:not([hidden])', group)
    group.hidden = length === 0
    $('.count', group).textContent = length
  }
  const shown = rows.filter(({ row }) => !row.hidden).length
  $('output', form).value = shown + ' of ' + rows.length
  $('.nothing').hidden = shown > 0 || rows.length === 0
  $('.lost').hidden = !entry || Boolean(selected)
  history.scrollRestoration = selected ? 'manual' : 'auto'
  return selected?.row
}

function restore() {
  const { entry, filters } = view()
  for (const field of fields) {
    if (field.type === 'checkbox') field.checked = filters.has(field.name)
    else field.value = filters.get(field.name) ?? ''
    if (field.selectedIndex === -1) field.value = ''
  }
  show(entry)?.scrollIntoView()
}

// The row stays under the pointer, unless its evidence would then lie off screen.
function select(entry, row) {
  const before = row.getBoundingClientRect().top
  if (addressOf(entry) !== location.hash) history.pushState(null, '', addressOf(entry))
  show(entry)
  scrollBy(0, row.getBoundingClientRect().top - before)
  const { top, bottom } = row.getBoundingClientRect()
  const isCovered = top < $('thead').offsetHeight + stuck()
  if (isCovered || (entry && bottom > innerHeight / 2)) row.scrollIntoView()
  const focused = entry ? $('.panel:not([hidden])', row.nextElementSibling) : $('a', row)
  focused?.focus({ preventScroll: true })
}

function filter() {
  history.replaceState(null, '', addressOf(''))
  show('')
  if ($('.matrix').getBoundingClientRect().top < stuck()) scrollTo(0, 0)
}

async function copy(button) {
  const command = button.previousElementSibling
  const label = (button.dataset.label ??= button.textContent)
  getSelection().selectAllChildren(command)
  try {
    await navigator.clipboard.writeText(command.textContent)
    button.textContent = 'Copied'
  } catch {
    button.textContent = 'Selected: press Ctrl-C'
  }
  button.addEventListener('blur', () => (button.textContent = label), { once: true })
}

const stuck = () => (getComputedStyle(form).position === 'sticky' ? form.offsetHeight : 0)
function measure() {
  document.documentElement.style.setProperty('--filters', stuck() + 'px')
  document.documentElement.style.setProperty('--headings', $('thead').offsetHeight + 'px')
}

document.addEventListener('click', (event) => {
  const control = event.target.closest('a, button')
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return
  event.preventDefault()
  const row = control.closest('.row') ?? control.closest('.evidence')?.previousElementSibling
  if (control.matches('.copy')) return copy(control)
  if (control.matches('.clear')) return form.reset(), filter()
  const entry = control.hash?.slice(1) ?? ''
  select(entry === view().entry && !control.matches('.permalink') ? '' : entry, row)
})
form.addEventListener('input', filter)
form.addEventListener('submit', (event) => event.preventDefault())
addEventListener('hashchange', restore)
addEventListener('resize', measure)
// At load the browser scrolls to the fragment by itself, which would put the row's name out of view.
addEventListener('load', () => requestAnimationFrame(() => rowOf(targetOf(view().entry))?.row.scrollIntoView()))

document.documentElement.classList.add('scripted')
form.hidden = false
show('')
measure()
restore()
`
