import { z } from 'zod'
import { optional, optionalText } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'

/** The sections that may be left out. The completeness notice and the findings are not among them. */
export const OPTIONAL_SECTIONS = ['basics', 'work', 'nextSteps'] as const
export type OptionalSection = (typeof OPTIONAL_SECTIONS)[number]

export const SECTION_NAMES: Record<OptionalSection, Phrase> = {
  basics: { en: 'The vulnerability', zh: '漏洞基本情况' },
  work: { en: 'Work carried out', zh: '排查工作开展情况' },
  nextSteps: { en: 'Next steps', zh: '下一步工作' },
}

export const SECRECIES = ['confidential', 'secret', 'top_secret'] as const
export const SECRECY_NAMES: Record<(typeof SECRECIES)[number], Phrase> = {
  confidential: { en: 'Confidential', zh: '秘密' },
  secret: { en: 'Secret', zh: '机密' },
  top_secret: { en: 'Top secret', zh: '绝密' },
}

export const URGENCIES = ['urgent', 'immediate'] as const
export const URGENCY_NAMES: Record<(typeof URGENCIES)[number], Phrase> = {
  urgent: { en: 'Urgent', zh: '加急' },
  immediate: { en: 'Most urgent', zh: '特急' },
}

/** An owner or a date that is missing prints as ×, and the report cannot be issued. */
const nextStepSchema = z.object({
  action: z.string().trim().min(1),
  owner: optionalText,
  due: optional(z.iso.date()),
})
export type NextStep = z.infer<typeof nextStepSchema>

/** What a person decides about a report. Every member may be absent, and none is filled in for them. */
export const wordingSchema = z.object({
  scope: optionalText,
  summary: optionalText,
  steps: z.array(nextStepSchema).max(50).default([]),
  /** Further steps as free text, one a line, as a workflow's last question takes them. */
  nextSteps: optionalText,
  /** The day by which a follow-up on the open points is promised. */
  followUpBy: optional(z.iso.date()),
  recipient: optionalText,
  /** 份号. A classified report must have one. */
  copyNumber: optional(z.int().min(1).max(999_999)),
  /** 密级, with its 保密期限 such as `1年`. */
  secrecy: optional(z.enum(SECRECIES)),
  secrecyTerm: optional(z.string().max(10)),
  /** 紧急程度. */
  urgency: optional(z.enum(URGENCIES)),
  omit: z.array(z.enum(OPTIONAL_SECTIONS)).default([]),
  /** Hosts that are not affected are counted, and listed only on request. */
  listCleared: z.boolean().default(false),
})
export type Wording = z.infer<typeof wordingSchema>

export const NO_WORDING: Wording = wordingSchema.parse({})
