import { expect, it } from 'vitest'
import { decodeText } from './decode-text'

it.each([
  ['GBK of one word', 'b5a5cebb', undefined, '单位'],
  ['UTF-8 with its mark', 'efbbbfe58d95e4bd8d', undefined, '单位'],
  ['UTF-16LE', 'fffe55534d4f', undefined, '单位'],
  ['UTF-16BE', 'feff53554f4d', undefined, '单位'],
  ['a declared charset', 'b3e6a6ec', 'big5', '單位'],
  ['GB18030 that calls itself GB2312', '95328236', 'GB2312', '𠀀'],
  ['a charset that does not exist', 'b5a5cebb', 'none', '单位'],
])('reads %s', (_, hex, declared, text) => {
  expect(decodeText(Buffer.from(hex, 'hex'), declared)).toBe(text)
})
