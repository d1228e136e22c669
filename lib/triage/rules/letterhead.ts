import { DEFAULT_TIME_ZONE } from '@/lib/base/time'

/** The organisation as its reports show it. What is `null` prints as a visible placeholder. */
export interface Letterhead {
  name: string | null
  /** Used in English reports; without it they use `name`. */
  englishName: string | null
  /** How the organisation calls itself: 我局, 我公司. */
  selfReference: string
  /** The 代字 of the document number: 示数 in 示数〔2026〕12号. */
  numberPrefix: string | null
  signer: string | null
  contactName: string | null
  contactPhone: string | null
  /** Organs named under 抄送. */
  copies: string[]
  /** Who issues the printed copy (印发机关); without it, `name`. */
  printedBy: string | null
  /** Leave room for a seal over the signature. */
  sealed: boolean
  fonts: {
    title: string
    body: string
    heading: string
    subheading: string
    pageNumber: string
    latin: string
  }
  /** An IANA name. Every date and time in a report or on a page is in this zone. */
  timeZone: string
}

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
