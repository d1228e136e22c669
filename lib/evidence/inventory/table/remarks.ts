import type { Phrase } from '@/lib/base/language'

export const REMARKS = {
  ragged: {
    en: 'The cells do not line up with the headings. Quote a cell that holds the separator, and keep empty ones.',
    zh: '单元格与表头对不齐。含分隔符的单元格请加引号，空单元格不要省略。',
  },
  tooLong: { en: 'A cell is longer than 32,767 characters.', zh: '有单元格超过 32,767 个字符。' },
  nothingMapped: {
    en: 'There is neither a host nor software in the columns that are read.',
    zh: '所读取的列中既没有主机也没有软件。',
  },
  noHeader: {
    en: 'No header with a host or software column stands above it.',
    zh: '其上方没有包含主机列或软件列的表头。',
  },
  note: { en: 'Taken for a title, a total or a note, and left out.', zh: '按标题、合计或备注处理，未导入。' },
  hidden: { en: 'Hidden rows and sheets were read too.', zh: '隐藏的行和工作表也已读取。' },
  continued: {
    en: 'The host is blank, so it was taken to be the one above.',
    zh: '主机为空，已按上一行的主机处理。',
  },
  noHost: {
    en: 'No host is given, so the software is listed under the name of the file or sheet.',
    zh: '未填写主机，软件已记在文件名或工作表名之下。',
  },
  merged: {
    en: 'The unit is written only on the first of its rows, as merged cells are saved, so it was taken from above.',
    zh: '单位只写在其首行（合并单元格另存后即如此），已按上方的单位处理。',
  },
  noUnit: {
    en: 'No unit is given, so these hosts count with the organisation’s own.',
    zh: '未填写单位，这些主机计入本级。',
  },
  longUnit: {
    en: 'The unit’s name has over 200 characters, so it is left empty.',
    zh: '单位名称超过 200 字，已留空。',
  },
  secretDetail: {
    en: 'A further column holds what may be a password or a key, so that cell is left empty.',
    zh: '保留的列中有疑似密码或密钥的内容，该单元格已留空。',
  },
  noSoftware: {
    en: 'No software is given, so nothing can be said about these hosts.',
    zh: '未填写软件，无法判断这些主机是否受影响。',
  },
  system: {
    en: 'The system’s name looks like a product’s, so it is also listed as software.',
    zh: '系统名称像是产品名称，已同时记为软件。',
  },
  severalHosts: {
    en: 'The cell lists several hosts, and each was given the row’s software.',
    zh: '单元格中有多台主机，该行软件已分别记在每台之下。',
  },
  formula: {
    en: 'A formula has no saved result, so its cell counts as empty. Open the workbook in a spreadsheet program and save it again.',
    zh: '有公式未保存计算结果，该单元格按空值处理。请用表格软件打开后重新保存。',
  },
  unpaired: {
    en: 'The products and the versions differ in number, so those versions count as unknown.',
    zh: '产品与版本的数量不一致，这些版本按未知处理。',
  },
  number: {
    en: 'The version was stored as a number, so 2.10 cannot be told from 2.1. Where that matters the result is unknown. Format the column as text and type it again.',
    zh: '版本被存成了数字，无法区分 2.10 与 2.1，影响结论时按不确定处理。请将该列设为文本后重新填写。',
  },
  date: {
    en: 'The version seems to have been turned into a date. Where that matters the result is unknown. Format the column as text and type it again.',
    zh: '版本疑似被转成了日期，影响结论时按不确定处理。请将该列设为文本后重新填写。',
  },
  exposure: {
    en: 'The exposure is neither yes nor no, so it counts as unknown.',
    zh: '暴露情况不是“是”或“否”，按不确定处理。',
  },
  criticality: {
    en: 'The criticality is not critical, high, normal or low, so it is left empty.',
    zh: '重要程度不是核心、重要、一般或低，已留空。',
  },
  owner: {
    en: 'Cells are missing, so the owner could be a password and is left empty.',
    zh: '该行缺少单元格，负责人一栏可能是密码，已留空。',
  },
  findings: {
    en: 'The flaw has no id that can be read, so no triage will find it. Write an id like CVE-2021-44228.',
    zh: '该漏洞没有可识别的编号，排查时无法匹配。编号格式如 CVE-2021-44228。',
  },
} satisfies Record<string, Phrase>
