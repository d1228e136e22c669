export const fontsSchema = z.object({
  title: z.string(),
  body: z.string(),
  heading: z.string(),
  subheading: z.string(),
  pageNumber: z.string(),
  latin: z.string(),
})
export type Fonts = z.infer<typeof fontsSchema>

import { z } from 'zod'
import { DEFAULT_TIME_ZONE } from '@/lib/base/time'

/** The organisation as its reports show it. What is `null` prints as a visible placeholder. */
export const letterheadSchema = z.object({
  name: z.string().nullable(),
  /** Used in English reports; without it they use `name`. */
  englishName: z.string().nullable(),
  /** How the organisation calls itself: 我局, 我公司. */
  selfReference: z.string(),
  /** The 代字 of the document number: 示数 in 示数〔2026〕12号. */
  numberPrefix: z.string().nullable(),
  signer: z.string().nullable(),
  contactName: z.string().nullable(),
  contactPhone: z.string().nullable(),
  /** Organs named under 抄送. */
  copies: z.array(z.string()),
  /** Who issues the printed copy (印发机关); without it, `name`. */
  printedBy: z.string().nullable(),
  /** Leave room for a seal over the signature. */
  sealed: z.boolean(),
  fonts: fontsSchema,
  /** An IANA name. Every date and time in a report or on a page is in this zone. */
  timeZone: z.string(),
})
export type Letterhead = z.infer<typeof letterheadSchema>

export const BLANK_LETTERHEAD: Letterhead = {
  name: null,
  englishName: null,
  selfReference: '我单位',
  numberPrefix: null,
  signer: null,
  contactName: null,
  contactPhone: null,
  copies: [],
  printedBy: null,
  sealed: true,
  fonts: {
    title: '方正小标宋简体',
    body: '仿宋_GB2312',
    heading: '黑体',
    subheading: '楷体_GB2312',
    pageNumber: '宋体',
    latin: 'Times New Roman',
  },
  timeZone: DEFAULT_TIME_ZONE,
}
