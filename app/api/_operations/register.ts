import {
  exportRegister,
  listPunctuality,
  listRegister,
  registerFilterSchema,
} from '@/lib/report/register/register'
import { XLSX } from '../_shared/download'
import { operation } from '../_shared/operation'
import { languageQuery, pageNumber } from '../_shared/query'

export const REGISTER = {
  listNotices: operation('GET /notices', {
    summary: 'List the notices: received, due, replied, issued and still unfixed',
    details: 'The newest first, 25 to a page.',
    access: 'viewer',
    query: registerFilterSchema.extend({ page: pageNumber }),
    run: ({ query: { page, ...filter } }) => listRegister(filter, page),
  }),
  listPunctuality: operation('GET /notices/punctuality', {
    summary: 'Count how many of these notices each unit has answered on time',
    access: 'viewer',
    query: registerFilterSchema,
    run: ({ query }) => listPunctuality(query),
  }),
  exportRegister: operation('GET /notices/export', {
    summary: 'Download these notices and the units’ punctuality as a workbook',
    access: 'viewer',
    query: registerFilterSchema.extend(languageQuery.shape),
    mediaType: XLSX,
    run: ({ query: { lang, ...filter } }) => exportRegister(filter, lang),
  }),
}
