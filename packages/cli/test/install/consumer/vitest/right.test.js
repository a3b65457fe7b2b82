import { sideBySide } from './side-by-side.js'

sideBySide('right', 'left')
