import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'

export const MAX_DEPTH = 100

export function notAnInventory(cause: Phrase): AppError {
  return new AppError('not-an-inventory', {
    en: `${cause.en} An inventory is a CSV or xlsx sheet, CycloneDX (JSON or XML), SPDX JSON, a Trivy or Grype JSON report, a Nessus or OpenVAS export, or nmap XML.`,
    zh: `${cause.zh}资产台账可以是 CSV 或 xlsx 表格、CycloneDX（JSON 或 XML）、SPDX JSON、Trivy 或 Grype 的 JSON 报告、Nessus 或 OpenVAS 的导出文件，或 nmap XML。`,
  })
}

export function damaged(detail: string): AppError {
  return new AppError('damaged-file', {
    en: `The file is cut off or damaged (${detail}). Export or copy it again.`,
    zh: `文件不完整或已损坏（${detail}）。请重新导出或复制。`,
  })
}

export function tooManyComponents(): AppError {
  const limit = LIMITS.inventoryComponents.toLocaleString('en')
  return new AppError('too-many-components', {
    en: `An inventory holds up to ${limit} components, and this file has more. Split it.`,
    zh: `一份资产台账最多包含 ${limit} 个组件，该文件已超出。请拆分后导入。`,
  })
}

export function tooDeep(): AppError {
  return new AppError('nested-too-deep', {
    en: `The file is nested more than ${MAX_DEPTH} levels deep, which is the limit.`,
    zh: `文件嵌套超过 ${MAX_DEPTH} 层的上限。`,
  })
}
