import type { z } from 'zod'
import type { Phrase } from './language'

const NEEDED: Phrase = { en: 'must be filled in', zh: '必须填写' }
const FORMATS: Partial<Record<string, Phrase>> = {
  email: { en: 'must be an email address', zh: '须为电子邮箱地址' },
  url: { en: 'must be a web address such as https://example.org', zh: '须为网址，如 https://example.org' },
  date: { en: 'must be a date', zh: '须为日期' },
  datetime: { en: 'must be a date and a time', zh: '须为日期和时间' },
}

/** Zod's own messages speak of strings and types. These are for a person at a form. */
export function plainIssue(issue: z.core.$ZodIssue): Phrase | null {
  switch (issue.code) {
    case 'invalid_type':
      if (issue.expected === 'int') return { en: 'must be a whole number', zh: '须为整数' }
      if (issue.expected === 'number') return { en: 'must be a number', zh: '须为数字' }
      return /received (?:undefined|null)$/.test(issue.message) ? NEEDED : null
    case 'too_small':
      if (issue.origin === 'string' && issue.minimum === 1) return NEEDED
      return bound(
        issue.origin,
        issue.minimum,
        issue.inclusive
          ? { en: 'at least', ofCount: '不能少于', ofNumber: '不能小于' }
          : { en: 'more than', ofCount: '须多于', ofNumber: '须大于' },
      )
    case 'too_big':
      return bound(
        issue.origin,
        issue.maximum,
        issue.inclusive
          ? { en: 'at most', ofCount: '不能超过', ofNumber: '不能大于' }
          : { en: 'less than', ofCount: '须少于', ofNumber: '须小于' },
      )
    case 'invalid_format':
      return FORMATS[issue.format] ?? { en: 'is not written as it should be', zh: '格式不正确' }
    case 'invalid_value':
      return { en: 'must be one of the choices', zh: '须从可选项中选择' }
    default:
      return null
  }
}

type Comparison = Record<'en' | 'ofCount' | 'ofNumber', string>

function bound(origin: string, limit: number | bigint, { en, ofCount, ofNumber }: Comparison): Phrase {
  const count = limit.toLocaleString('en')
  if (origin === 'string')
    return { en: `must have ${en} ${count} characters`, zh: `${ofCount} ${count} 个字符` }
  if (origin === 'array')
    return { en: `must have ${en} ${count} ${limit === 1 ? 'item' : 'items'}`, zh: `${ofCount} ${count} 项` }
  return { en: `must be ${en} ${count}`, zh: `${ofNumber} ${count}` }
}
