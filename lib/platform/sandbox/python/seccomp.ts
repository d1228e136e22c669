import { constants } from 'node:os'

const { ENOSYS, EPERM, EOPNOTSUPP, EAFNOSUPPORT } = constants.errno

type Numbers = readonly [x64: number, arm64: number]
type Instruction = readonly [code: number, ifTrue: number, ifFalse: number, operand: number]

const ARCHITECTURES = ['x64', 'arm64']
const AUDIT_ARCH: Numbers = [0xc000003e, 0xc00000b7]
const CLONE: Numbers = [56, 220]
const SOCKET: Numbers = [41, 198]

/** Each would get round a limit, or reach a part of the kernel that no workflow needs. */
const REFUSED: Record<string, readonly [Numbers, errno: number]> = {
  // Claims disk space faster than it can be watched. The C library falls back on writing.
  fallocate: [[285, 47], EOPNOTSUPP],
  // These hold memory that no process is charged for.
  memfd_create: [[319, 279], ENOSYS],
  memfd_secret: [[447, 447], ENOSYS],
  shmget: [[29, 194], ENOSYS],
  msgget: [[68, 186], ENOSYS],
  semget: [[64, 190], ENOSYS],
  // In a namespace of its own, code could mount a file system in memory.
  unshare: [[272, 97], EPERM],
  // Its flags cannot be read from here. The C library falls back on `clone`.
  clone3: [[435, 435], ENOSYS],
  io_uring_setup: [[425, 425], ENOSYS],
  ptrace: [[101, 117], EPERM],
  process_vm_writev: [[311, 271], EPERM],
  add_key: [[248, 217], EPERM],
  request_key: [[249, 218], EPERM],
  keyctl: [[250, 219], EPERM],
  bpf: [[321, 280], EPERM],
  perf_event_open: [[298, 241], EPERM],
  userfaultfd: [[323, 282], EPERM],
}

/** Unix, IPv4, IPv6 and netlink. A network namespace does not confine every other family. */
const SOCKET_FAMILIES = [1, 2, 10, 16]
const CLONE_NEWUSER = 0x10000000
const FIRST_X32_CALL = 0x40000000

const [LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN] = [0x20, 0x15, 0x35, 0x45, 0x06]
const [CALL_AT, ARCHITECTURE_AT, FIRST_ARGUMENT_AT] = [0, 4, 16]
const ALLOW: Instruction = [RETURN, 0, 0, 0x7fff0000]
const refuse = (errno: number): Instruction => [RETURN, 0, 0, 0x50000 + errno]

export function canFilter(): boolean {
  return process.platform === 'linux' && ARCHITECTURES.includes(process.arch)
}

/** A classic BPF program for `bwrap --seccomp`. */
export function seccompFilter(): Buffer {
  const here = (numbers: Numbers): number => numbers[ARCHITECTURES.indexOf(process.arch)] as number
  const onCall = (numbers: Numbers, ...body: Instruction[]): Instruction[] => [
    [IF_EQUAL, 0, body.length, here(numbers)],
    ...body,
  ]
  const loadArgument: Instruction = [LOAD, 0, 0, FIRST_ARGUMENT_AT]
  const families = SOCKET_FAMILIES.flatMap((family): Instruction[] => [[IF_EQUAL, 0, 1, family], ALLOW])
  const program: Instruction[] = [
    [LOAD, 0, 0, ARCHITECTURE_AT],
    [IF_EQUAL, 1, 0, here(AUDIT_ARCH)],
    refuse(ENOSYS),
    [LOAD, 0, 0, CALL_AT],
    [IF_AT_LEAST, 0, 1, FIRST_X32_CALL],
    refuse(ENOSYS),
    ...Object.values(REFUSED).flatMap(([numbers, errno]) => onCall(numbers, refuse(errno))),
    ...onCall(CLONE, loadArgument, [IF_ANY_BIT, 0, 1, CLONE_NEWUSER], refuse(EPERM), ALLOW),
    ...onCall(SOCKET, loadArgument, ...families, refuse(EAFNOSUPPORT)),
    ALLOW,
  ]
  const bytes = Buffer.alloc(program.length * 8)
  program.forEach(([code, ifTrue, ifFalse, operand], index) => {
    bytes.writeUInt16LE(code, index * 8)
    bytes.set([ifTrue, ifFalse], index * 8 + 2)
    bytes.writeUInt32LE(operand, index * 8 + 4)
  })
  return bytes
}
