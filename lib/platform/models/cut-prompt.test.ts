import { expect, test } from 'vitest'
import { wasCut } from './cut-prompt'

test.each([
  ['prose at five letters a token', 'The gateway passed its routine health check. '.repeat(1000), 8000],
  ['Chinese at two characters a token', '请各单位排查漏洞'.repeat(1024), 4096],
  ['official Chinese at more than two', '贯彻落实网络安全责任制度，'.repeat(700), 4096],
  ['Hindi, whose vowels are marks', 'सुरक्षा जांच पूरी हुई '.repeat(800), 4096],
  ['rules and indents, which are few tokens', `${' '.repeat(40)}${'-'.repeat(80)}\n`.repeat(500), 1500],
  ['a table, counted as a quarter of its characters', 'a,1,甲\n'.repeat(4000), 6000],
  ['a count that only stands in', 'The gateway passed. '.repeat(1000), 10],
])('a low count is no cut for %s', (_name, text, input) => {
  const prompt = { messages: [{ role: 'user', text }] }
  expect(wasCut({ contextWindow: 100_000 }, prompt, { input, output: 1 }, undefined)).toBe(false)
})

test.each([
  ['Chinese that happens to fill half', '网关通过了例行的健康检查。'.repeat(280), false],
  ['addresses, read digit by digit', '10.20.30.40\n'.repeat(400), true],
])('a count of half of Ollama’s window, for %s', (_name, text, isCut) => {
  const prompt = { messages: [{ role: 'user', text }] }
  expect(wasCut({ contextWindow: 4096 }, prompt, { input: 2050, output: 1 }, 4096)).toBe(isCut)
})

test('past reasoning that the server leaves out is no cut', () => {
  const reasoning = { members: { reasoning: 'Let me think. '.repeat(5000) } }
  const prompt = {
    messages: [
      { role: 'assistant', text: 'Yes', reasoning },
      { role: 'user', text: 'Go on' },
    ],
  }
  expect(wasCut({ contextWindow: 100_000 }, prompt, { input: 1500, output: 1 }, 8192)).toBe(false)
})
