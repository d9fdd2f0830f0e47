import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial } from '../model/boot.ts'

const object = (properties: object, more: object = {}): object => ({ type: 'object', properties, ...more })
const TEXT = { type: 'string' }
const closed = { additionalProperties: false }
const parameters = object(
  {
    port: { ...TEXT, description: 'Where\nto' },
    side: { ...TEXT, enum: ['port', 'starboard'] },
    sure: { type: 'boolean', const: true },
    depth: { oneOf: [{ type: 'number' }, { type: 'integer' }, { type: 'null' }] },
    crew_list: { type: 'array', items: object({ name: TEXT }, { required: ['name'] }) },
    crewList: object({}, closed),
    cargo: { type: 'array' },
    route: object({ from: TEXT }),
    rest: {},
  },
  { required: ['port'], ...closed },
)
const tools = [
  { name: 'set_sail', description: 'Leaves.', parameters, output: { type: 'boolean' } },
  { name: 'drop-anchor', description: 'Stays.', parameters: object({}), output: TEXT },
]

export default libraryTrial({
  id: 'code-mode/python-types',
  claim:
    'For a Python runtime, tools are described in order by typed methods and `TypedDict`s, and a name that Python cannot spell by a subscript.',
  source: 'packages/core/tools/README.md',
  given: { schemas: tools },
  act: actInside(async ({ load }, { schemas }: { schemas: object[] }) => {
    const { renderToolsSdkPy }: Data = await load('tools' as never)
    return { stub: /```python\n(.*)\n```/s.exec(renderToolsSdkPy(schemas))?.[1]?.split(/\n+/) }
  }),
  expected: {
    stub: [
      'from typing import Any, Literal, NotRequired, Protocol, TypedDict',
      'class ToolCallError(Exception):',
      '    toolName: str',
      'class SetSailArgsCrewList(TypedDict):',
      '    name: str',
      '    # Additional keys beyond those declared are allowed.',
      'class SetSailArgsCrewList2(TypedDict):',
      '    pass',
      'class SetSailArgs(TypedDict):',
      '    # Where to',
      '    port: str',
      '    side: NotRequired[Literal["port", "starboard"]]',
      '    sure: NotRequired[Literal[True]]',
      '    depth: NotRequired[float | int | None]',
      '    crew_list: NotRequired[list[SetSailArgsCrewList]]',
      '    crewList: NotRequired[SetSailArgsCrewList2]',
      '    cargo: NotRequired[list[Any]]',
      '    route: NotRequired[dict[str, Any]]',
      '    rest: NotRequired[Any]',
      'class Tools(Protocol):',
      '    # tools["drop-anchor"](args: dict[str, Any]) -> str',
      '    #   Stays.',
      '    async def set_sail(self, args: SetSailArgs) -> bool:',
      '        """Leaves."""',
      'tools: Tools',
    ],
  },
  control: { why: 'A tool is missing.', given: { schemas: tools.slice(1) }, mustFail: ['stub'] },
})
