#include "app/cli/commands.hpp"
#include "app/cli/report.hpp"
#include "core/error.hpp"

#include <csignal>

namespace {

using namespace raydepth;

int run(int argc, char** argv) {
    CLI::App app("Radiological depth, in mm of water, along rays through a CT. With no command it opens the viewer.",
                 "raydepth");
    app.set_version_flag("--version", "raydepth " RAYDEPTH_VERSION);
    app.require_subcommand(0, 1);
    app::add_view(app);
    app::add_render(app);
    app::add_depth_volume(app);
    app::add_angles(app);
    app::add_surface(app);
    app::add_info(app);
    app::add_devices(app);
    app::add_bench(app);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw UsageError("{}; see --help", error.what());
    }
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    // Past a limit on file size, a write should fail with a message rather than kill the program.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        return run(argc, argv);
    } catch (const UsageError& error) {
        app::tell(error.what());
        return 2;
    } catch (const std::bad_alloc&) {
        app::tell("there is not enough memory; close other programs, or ask for less");
    } catch (const std::exception& error) {
        app::tell(error.what());
    }
    return 1;
}
