import { existsSync, readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { expect, test } from 'vitest'

const ROOT = path.join(import.meta.dirname, '..')
const PAGES = readdirSync(path.join(ROOT, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'))

const flat = (node) => [node, ...(node.children ?? []).flatMap(flat)]
const parsed = new Map()

function nodesOf(file) {
  if (!parsed.has(file)) parsed.set(file, flat(fromMarkdown(readFileSync(file, 'utf8'))))
  return parsed.get(file)
}

/** As GitHub makes them. */
function anchorsOf(file) {
  return nodesOf(file)
    .filter(({ type }) => type === 'heading')
    .map((heading) =>
      flat(heading)
        .map(({ value = '' }) => value)
        .join(''),
    )
    .map((title) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    )
}

function relativeLinksOf(file) {
  return nodesOf(file)
    .flatMap(({ type, url, value }) =>
      type === 'html' ? (value.match(/(?<=(src|href)=")[^"]+/g) ?? []) : (url ?? []),
    )
    .filter((url) => !URL.canParse(url))
}

function leadsSomewhere(file, url) {
  const [name, anchor] = url.split('#')
  const target = name ? path.join(path.dirname(file), name) : file
  return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor))
}

test('a missing file or heading is noticed', () => {
  const file = path.join(ROOT, 'docs/api.md')
  const urls = ['#errors', 'admin.md#upgrade', '#nothing', 'admin.md#errors', 'nothing.md']
  expect(urls.map((url) => leadsSomewhere(file, url))).toEqual([true, true, false, false, false])
})

test.each(['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...PAGES.map((name) => `docs/${name}`)])(
  'every relative link of %s leads somewhere',
  (name) => {
    const file = path.join(ROOT, name)
    expect(relativeLinksOf(file).filter((url) => !leadsSomewhere(file, url))).toEqual([])
  },
)

test('the README links to every page', () => {
  const links = relativeLinksOf(path.join(ROOT, 'README.md'))
  expect(PAGES.filter((name) => !links.includes(`docs/${name}`))).toEqual([])
})
