// Colour is carried over as it is, except where the output's format cannot say the same. Then Little CMS translates.
#include <lcms2.h>

#include "picture/codecs.hpp"

namespace vernier::tools {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

constexpr std::array<double, 8> kSrgbChromaticities = {0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06};
constexpr int kSrgbCurveType = 4;  // IEC 61966-2.1, in Little CMS's numbering
constexpr std::array<double, 5> kSrgbCurve = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};

void multiply_inks(const Pixels& pixels) {
    for (Pixel<uint8_t>& pixel : pixels.as<uint8_t>()) {
        const float unblackened = static_cast<float>(pixel[3]) / kOpaque<uint8_t>;
        for (uint8_t& ink : pixel) ink = rounded<uint8_t>(static_cast<float>(ink) * unblackened);
    }
}

void apply_cmyk_profile(const Pixels& pixels, const std::vector<uint8_t>& icc) {
    const Profile from(cmsOpenProfileFromMem(icc.data(), static_cast<cmsUInt32Number>(icc.size())), cmsCloseProfile);
    const Profile to(cmsCreate_sRGBProfile(), cmsCloseProfile);
    const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
        from ? cmsCreateTransform(from.get(), TYPE_CMYK_8_REV, to.get(), TYPE_RGBA_8, INTENT_PERCEPTUAL,
                                  cmsFLAGS_BLACKPOINTCOMPENSATION)
             : nullptr,
        cmsDeleteTransform);
    if (!transform) throw std::runtime_error("its ICC profile is damaged, or is not for CMYK");
    cmsDoTransform(transform.get(), pixels.row(0), pixels.row(0), static_cast<cmsUInt32Number>(pixels.size().area()));
}

}  // namespace

std::vector<uint8_t> icc_profile_for(const Picture& picture) {
    const ColorTags& tags = picture.color;
    if (!tags.icc_profile.empty() || tags.srgb_intent || (!tags.gamma && !tags.chromaticities)) return tags.icc_profile;

    const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(
        tags.gamma ? cmsBuildGamma(nullptr, 1 / *tags.gamma)
                   : cmsBuildParametricToneCurve(nullptr, kSrgbCurveType, kSrgbCurve.data()),
        cmsFreeToneCurve);
    const std::array<double, 8> xy = tags.chromaticities.value_or(kSrgbChromaticities);
    const cmsCIExyY white = {xy[0], xy[1], 1};
    const cmsCIExyYTRIPLE primaries = {{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
    const std::array<cmsToneCurve*, 3> curves = {curve.get(), curve.get(), curve.get()};
    const Profile profile(picture.grey ? cmsCreateGrayProfile(cmsD50_xyY(), curve.get())
                                       : cmsCreateRGBProfile(&white, &primaries, curves.data()),
                          cmsCloseProfile);
    cmsUInt32Number size = 0;
    if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0) {
        throw std::runtime_error("no ICC profile can express the picture's gamma and chromaticities");
    }
    std::vector<uint8_t> bytes(size);
    cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
    return bytes;
}

void convert_from_cmyk(Picture& picture) {
    if (picture.color.icc_profile.empty()) {
        multiply_inks(picture.pixels);
    } else {
        apply_cmyk_profile(picture.pixels, picture.color.icc_profile);
    }
    for (Pixel<uint8_t>& pixel : picture.pixels.as<uint8_t>()) pixel[kAlpha] = UINT8_MAX;
    picture.color = {};
}

}  // namespace vernier::tools
