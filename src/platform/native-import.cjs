// Test runners rewrite import() in the modules they process, and leave alone what require() loads.
module.exports = (url) => import(url)
