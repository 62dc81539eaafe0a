#pragma once

#include "engine/study.hpp"

#include <string>
#include <vector>

namespace raydepth {

/// Which rays of one shot the study's scans cover. Points are in the first scan's index space.
class Coverage {
public:
    /// The study must outlive it.
    Coverage(const Study& study, const Shot& shot);

    /// Whether every answer below is sure to be "covered".
    bool is_whole() const;

    /// Why the depth of a point cannot be trusted, or null.
    const std::string* fault_at(const Float3& point) const;
    /// The same for the ray of a pixel. A comparison also fails if it meets the patient beyond a scan's edge.
    const std::string* fault_through(glm::vec2 pixel) const;

    /// In the other scan's index space.
    Float3 in_other(const Float3& point) const;

private:
    struct Cover {
        const Engine* engine;
        PointRays beam;
        RayField rays;
        std::vector<const CutFace*> faces;
    };

    /// Of a ray that meets something in one CT that lies outside the other. It is given in each one's index space.
    const std::string* unshared_fault(const std::array<Ray, 2>& rays, float end) const;

    const Study* study_;
    std::vector<Cover> covers_;
    glm::mat3 to_other_;
    glm::vec3 other_origin_;
    bool has_cut_entry_ = false;
    bool fields_differ_ = false;
};

} // namespace raydepth
