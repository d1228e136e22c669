import { expect, it } from 'vitest'
import { workflow } from '@/test/workflows'
import { validate } from './validate'

const nodeOf = (kind, text) => (kind === 'template' ? { values: { text } } : { type: kind, code: text })
const check = (kind, text) =>
  validate(workflow({ a: nodeOf(kind, text) })).filter(({ code }) => code !== 'unsupported-node-type')

it.each([
  ['python', 'a = 1\nb = (1 +', 2, 'never closed'],
  ['python', 'if a:\nb = 1', 2, 'indented block'],
  ['python', 'a = 1\n  b = 2', 2, 'indented'],
  ['python', 'if a = 1: pass', 1, '=='],
  ['python', 'print "a"', 1, 'brackets'],
  ['python', 'f(a，b)', 1, 'U+FF0C'],
  ['python', '\nreturn 1', 2, 'outside a function'],
  ['python', 'a = f"{b"', 1, 'never closed'],
  ['javascript', 'let a\nlet a', 2, 'already been declared'],
  ['javascript', 'f(1,\n', 1, 'ends too early'],
  ['template', 'a\n{{ b', 2, '“}}”'],
  ['template', '{{ a }}\n\n{{ b + }}', 3, '{{ b + }}'],
  ['template', 'a\n{% if b %}{% for c in d %}{% endfor %}', 2, 'endif'],
  ['template', '{% for a in b %}\n{% endif %}', 2, '“endfor” is expected'],
  ['template', '{% iff a %}', 1, 'iff'],
  ['template', '{{ a is }}', 1, 'not valid'],
  ['template', '{{ a b }}', 1, 'not valid'],
  ['template', '{% raw %}{{', 1, 'endraw'],
  ['template', '{# a', 1, '#}'],
])('places the fault in the %s %j', (kind, text, line, cause) => {
  expect(check(kind, text)).toMatchObject([
    { code: 'syntax-error', severity: 'error', line, message: expect.stringContaining(cause) },
  ])
})

it.each([
  ['python', 'def f():\n  yield\nx = 5. + 1_0e-1j'],
  ['python', 'with (open(a) as b.c, d as (e, f)): pass'],
  ['python', 'match a:\n  case {"k": [1, *r]} | P(x=0) if r: pass\nmatch = type = 1'],
  ['python', 'type A[T = int] = list[T]\nx = f"{a["k"]!r:>{w}} {b=}"'],
  ['python', '\uFEFF漏洞 = [y := 1, *a[1:, ::2]]\r\nif 漏洞: \\\r\n  pass'],
  ['javascript', 'const a = await tool.run(`x`)?.b ?? /[/]/u\nif (a) return\nclass B { static #c = 1n }'],
  ['template', '{%- for k, v in a.items() if v -%}{{ {"a": {"b": "}}"}}.a }}{% else %}{% endfor %} } {'],
  ['template', '{% raw %}{{ not ( valid {% endraw %}'],
])('takes the %s %j', (kind, text) => {
  expect(check(kind, text)).toEqual([])
})

it.each([
  '{{ a is divisibleby(3) }}',
  '{% if a is not sameas b %}{% endif %}',
  '{% with a = 1 %}{{ a }}{% endwith %}',
  '{{ 1e3 }}{{ (1,) }}{{ "\\d" }}{{ a, b }}',
  '{{ 漏洞 }}',
  '{%+ if a %}{%+ endif %}',
  '{{ a | truncate(5) }}',
])('only warns of %j, which is Jinja that it cannot fill in', (text) => {
  expect(check('template', text)).toMatchObject([{ code: 'unsupported-template', severity: 'warning' }])
})

const nested = (open, inner, close, depth) => open.repeat(depth) + inner + close.repeat(depth)

it.each([
  ['python', nested('(', '1', ')', 100_000)],
  ['javascript', nested('[', '1', ']', 100_000)],
  ['template', `{{ ${nested('(', '1', ')', 100_000)} }}`],
])('says that it did not check %s nested too deeply', (kind, text) => {
  expect(check(kind, text)).toMatchObject([{ code: 'syntax-not-checked', severity: 'warning' }])
})

it.each([
  [
    'python',
    'a long chain of elif',
    `if a: pass\n${'elif not inputs.get("answer"): b = 1\n'.repeat(13_000)}`,
  ],
  [
    'python',
    'many keys',
    Array.from({ length: 14_000 }, (_, n) => `outputs["o${n}"]=inputs["i${n}"]`).join('\n'),
  ],
  ['python', 'a long chain of calls', `inputs.get("answer")${'.strip()'.repeat(60_000)} or "no"`],
  ['javascript', 'nested defaults', nested('(a = ', '1', ') => a', 60)],
  ['template', 'many tags', '{{ a.b }}{% set c = 1 %}{% for d in e %}{% endfor %}\n'.repeat(9_000)],
])('gets through %s with %s', (kind, _, text) => {
  expect(check(kind, text).filter(({ severity }) => severity === 'error')).toEqual([])
})

it('warns of a template in a JSON body that would be sent unfilled', () => {
  const codes = (rest) =>
    validate(
      workflow({ a: { type: 'http_request', method: 'POST', url: 'https://example.test', ...rest } }),
    ).map(({ code }) => code)
  expect(codes({ body: { key: ['{{ secrets.KEY }}'] } })).toEqual(['template-not-filled'])
  expect(codes({ body: { key: ['{{ secrets.KEY }}'] }, template_body: true })).toEqual([])
  expect(codes({ body: { nested: { plain: {} } } })).toEqual([])
})
