// Stands in for the rest of this folder in a build without the window.

#include "app/viewer/viewer.hpp"

namespace raydepth::app {

void run_viewer(const Settings& /*settings*/, const ViewerOptions& /*options*/) {
    throw NoDisplay("this copy of raydepth was built without its window");
}

} // namespace raydepth::app
