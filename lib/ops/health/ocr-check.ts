import { NOT_INSTALLED } from '@/lib/evidence/notices/text/scan/packages'
import { inPool } from '@/lib/platform/pool/pool'
import type { Check } from './check'

export const OCR_CHECK: Check = {
  id: 'ocr',
  title: { en: 'Text recognition for scans loads', zh: '扫描件文字识别可加载' },
  group: 'system',
  needsDatabase: false,
  prove: async () =>
    (await inPool('loadsOcr', [])) ? { checked: 1, failures: [] } : { absent: NOT_INSTALLED },
}
