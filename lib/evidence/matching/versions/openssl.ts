import { compareNumbers, compareText, type Order } from './order'

const FORM = /^(\d+\.\d+\.\d+)([a-z]{0,3})(?:-fips)?$/

/** Letters are patch releases: 1.0.2, 1.0.2a … 1.0.2z, 1.0.2za. */
export const openssl: Order = {
  reads: (version) => FORM.test(version),
  compare(a, b) {
    const [, aNumbers = '', aLetters = ''] = FORM.exec(a) ?? []
    const [, bNumbers = '', bLetters = ''] = FORM.exec(b) ?? []
    return compareNumbers(aNumbers.split('.'), bNumbers.split('.')) || compareText(aLetters, bLetters)
  },
}
