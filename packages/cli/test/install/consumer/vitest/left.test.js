import { sideBySide } from './side-by-side.js'

sideBySide('left', 'right')
