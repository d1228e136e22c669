import { expect, it } from 'vitest'
import { renderText, renderValue } from './render'

const inputs = {
  n: 2,
  hosts: [{ ip: 'a', hit: true }, { ip: 'b' }],
  ask: { state: 'closed' },
  text: '{{ n }}',
}

it.each([
  ['{{ n + 1 }}', 3],
  ['{{ n }} hosts', '2 hosts'],
  ['{{ n }}{{ n }}', '22'],
  ['{{ hosts[1] }}', { ip: 'b' }],
  ['{{ n > 1 }}', true],
  ['{{ none }}', null],
  ['{{ text }}', '{{ n }}'],
  ['{{ ask.values.finding | default("unknown") }}', 'unknown'],
  ['{{ gone.deep is defined }}', false],
  ['{{ hosts | selectattr("hit", "defined") | length }}', 1],
  ['{% for host in hosts %}{{ loop.index }}{{ host.ip }}{% endfor %}', '1a2b'],
  ['{% macro twice(x) %}{{ x }}{{ x }}{% endmacro %}{{ twice(n) }}', '22'],
  ['{{ ask.keys() }}', ['state']],
  ['{{ range(1, 4) }}', [1, 2, 3]],
  [{ list: ['{{ n }}', 5] }, { list: [2, 5] }],
])('fills in %j', (template, expected) => {
  expect(renderValue(template, inputs)).toEqual(expected)
})

it.each([
  ['{{ cve_id }}', 'cve_id'],
  ['{% if finding == "yes" %}affected{% else %}not affected{% endif %}', 'finding'],
  ['{% if ask.values %}x{% endif %}', 'ask.values'],
  ['{{ hosts[5].ip }}', 'hosts[5]'],
  ['{{ hosts[gone] | default("x") }}', 'gone'],
  ['{{ hosts | selectattr("hit") | length }}', 'hit'],
  ['{{ hosts | map(attribute="hit") }}', 'hosts | map'],
  ['{{ constructor }}', 'constructor'],
])('refuses the missing value in %s', (template, name) => {
  expect(() => renderText(template, inputs)).toThrow(`reads “${name}`)
})

it.each([
  ['{% for a in range(2000) %}{% for b in range(2000) %}{% endfor %}{% endfor %}', 'steps'],
  [
    '{% set s = namespace(v="x") %}{% for i in range(40) %}{% set s.v = s.v + s.v %}{% endfor %}',
    'too large',
  ],
  ['{{ 1 / 0 }}', 'not a number'],
])('stops %s', (template, cause) => {
  expect(() => renderValue(template, {})).toThrow(cause)
})

it('prints a raw block as it is written', () => {
  expect(renderText('a {%- raw %}{{ "b\\" }}{% endraw %} {{ c }}', { c: 1 })).toBe('a{{ "b\\" }} 1')
})

it('reads any key through `inputs`, unless the payload has that name', () => {
  expect(renderText('{{ inputs["ask-6"] }}', { 'ask-6': 'yes' })).toBe('yes')
  expect(renderText('{{ inputs }}', { inputs: 'mine' })).toBe('mine')
})

it('encodes a value or a query for a URL, and no missing one', () => {
  const inputs = { host: '../a b&c=财', query: { 'a b': 1, to: 'x&y' }, none: null }
  expect(renderText('{{ host | urlencode }}?{{ query | urlencode }}', inputs)).toBe(
    '..%2Fa%20b%26c%3D%E8%B4%A2?a%20b=1&to=x%26y',
  )
  expect(() => renderText('{{ absent | urlencode }}', inputs)).toThrow('“absent”')
  expect(() => renderText('{{ none | urlencode }}', inputs)).toThrow('urlencode takes')
})
