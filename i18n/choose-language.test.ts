import { expect, test } from 'vitest'
import { chooseLanguage } from './choose-language'

test.each([
  [undefined, 'zh-CN,zh;q=0.9,en;q=0.8', 'zh'],
  [undefined, 'de-DE, ZH-Hans;q=0.8', 'zh'],
  [undefined, 'fr', 'en'],
  [undefined, null, 'en'],
  ['en', 'zh-CN', 'en'],
  ['klingon', 'zh-CN', 'zh'],
])('the choice %s with the header %s gives %s', (chosen, header, language) => {
  expect(chooseLanguage(chosen, header)).toBe(language)
})
